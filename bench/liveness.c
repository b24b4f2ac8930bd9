/* The CPU time of a liveness check, ffmpeg's included, against the time that the video plays.
 *
 * Usage: bench-liveness MODEL FRAMES_PER_SECOND VIDEO... */
#include <sys/resource.h>

#include "workload.h"

enum {
    RUNS = 3,
    FIRST_VIDEO = 3
};

static double cpu_seconds(int whose)
{
    struct rusage usage;
    getrusage(whose, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static whorl_liveness_verdict check(const whorl_liveness_model *model, const char *path)
{
    whorl_error error;
    whorl_face_reader *reader;
    whorl_face_clip *clip;
    must(whorl_face_reader_create(NULL, &reader, &error), &error);
    must(whorl_face_read(reader, path, &clip, &error), &error);
    const whorl_liveness_verdict verdict = whorl_liveness_judge(model, clip);
    whorl_face_clip_free(clip);
    whorl_face_reader_free(reader);
    return verdict;
}

static void measure(const whorl_liveness_model *model, double rate, const char *path)
{
    double own[RUNS], decoding[RUNS];
    whorl_liveness_verdict verdict;
    for (int run = 0; run < RUNS; run++) {
        own[run] = -cpu_seconds(RUSAGE_SELF);
        decoding[run] = -cpu_seconds(RUSAGE_CHILDREN);
        verdict = check(model, path);
        own[run] += cpu_seconds(RUSAGE_SELF);
        decoding[run] += cpu_seconds(RUSAGE_CHILDREN);
    }
    const double plays = (double)verdict.frames / rate;
    printf("%8.2f %8.2f %8.2f %8.1f  %-12s  %s\n", plays, median(own, RUNS), median(decoding, RUNS),
           plays / (median(own, RUNS) + median(decoding, RUNS)),
           whorl_liveness_decision_name(verdict.decision), path);
}

int main(int count, char **arguments)
{
    const double rate = count > FIRST_VIDEO ? strtod(arguments[2], NULL) : 0;
    if (rate <= 0) {
        fputs("Usage: bench-liveness MODEL FRAMES_PER_SECOND VIDEO...\n", stderr);
        return 2;
    }
    whorl_error error;
    whorl_liveness_model *model;
    must(whorl_liveness_model_read(arguments[1], &model, &error), &error);
    printf("%8s %8s %8s %8s  %-12s  %s\n", "plays s", "Whorl s", "ffmpeg s", "x faster", "decision",
           "video");
    for (int i = FIRST_VIDEO; i < count; i++)
        measure(model, rate, arguments[i]);
    whorl_liveness_model_free(model);
    return 0;
}
