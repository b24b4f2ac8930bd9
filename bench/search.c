/* Times searches of a synthetic gallery, from prepared probe to final list, on one core, on all
 * cores and on the GPU, beside the plain C matcher given every print.
 *
 * Usage: bench-search [PRINTS [PROBES]]
 * Exits with 1 if any two of those runs disagree about a candidate. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "match/matcher.h"
#include "search/searcher.h"
#include "whorl/whorl.h"

enum {
    DEFAULT_PRINTS = 1000000,
    DEFAULT_PROBES = 15,
    MAX_PROBES = 1000,
    PRINT_MINUTIAE = 100,
    PROBE_MINUTIAE = 25,
    SEED = 1,
    BATCH = 32768,
    ID_SIZE = 24,
    BASELINE_PRINTS = 2000, /* its time per print does not depend on how many there are */
};

typedef struct workload {
    size_t print_count;
    int probe_count;
    whorl_index *index;
    whorl_probe *probes[MAX_PROBES];
    whorl_candidates *first_lists[MAX_PROBES];
    double baseline_rate;
} workload;

static void must(whorl_status status, const whorl_error *error)
{
    if (status != WHORL_OK) {
        fprintf(stderr, "bench-search: %s\n", error->message);
        exit(1);
    }
}

static int64_t mate_of(const workload *work, int probe)
{
    return (int64_t)(work->print_count * (size_t)probe / (size_t)work->probe_count);
}

static void add_batch(whorl_index *index, size_t first, size_t count)
{
    static whorl_index_entry entries[BATCH];
    static char ids[BATCH][ID_SIZE];
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) {
        whorl_error error;
        whorl_template *features;
        must(whorl_synth_template(SEED, first + i, PRINT_MINUTIAE, &features, &error), &error);
        snprintf(ids[i], ID_SIZE, "%zu", first + i);
        entries[i] =
            (whorl_index_entry){.id = ids[i], .key = (int64_t)(first + i), .features = features};
    }
    whorl_error error;
    must(whorl_index_add(index, entries, count, 0, &error), &error);
    for (size_t i = 0; i < count; i++)
        whorl_template_free((whorl_template *)entries[i].features);
}

static void prepare(workload *work)
{
    whorl_error error;
    must(whorl_index_create(&work->index, &error), &error);
    for (size_t first = 0; first < work->print_count; first += BATCH)
        add_batch(work->index, first, wh_min_size(BATCH, work->print_count - first));
    for (int i = 0; i < work->probe_count; i++) {
        whorl_template *markup;
        must(whorl_synth_markup(SEED, (uint64_t)mate_of(work, i), PRINT_MINUTIAE, PROBE_MINUTIAE,
                                &markup, &error),
             &error);
        must(whorl_probe_create(markup, NULL, &work->probes[i], &error), &error);
        whorl_template_free(markup);
    }
}

static double plain_matcher_rate(const workload *work)
{
    double seconds = 0;
    for (int i = 0; i < BASELINE_PRINTS; i++) {
        whorl_probe plain = *work->probes[i % work->probe_count];
        plain.kernels = wh_cylinder_kernels_for(WH_CPU_PLAIN);
        whorl_error error;
        whorl_template *features;
        int score;
        must(whorl_synth_template(SEED, (uint64_t)i, PRINT_MINUTIAE, &features, &error), &error);
        const double start = omp_get_wtime();
        must(wh_match_score(&plain, features, &score, &error), &error);
        seconds += omp_get_wtime() - start;
        whorl_template_free(features);
    }
    return BASELINE_PRINTS / seconds;
}

static bool same_lists(const whorl_candidates *a, const whorl_candidates *b)
{
    bool same = whorl_candidates_count(a) == whorl_candidates_count(b);
    for (size_t i = 0; same && i < whorl_candidates_count(a); i++)
        same = whorl_candidates_at(a, i)->key == whorl_candidates_at(b, i)->key &&
               whorl_candidates_at(a, i)->match.score == whorl_candidates_at(b, i)->match.score;
    return same;
}

static int compare_times(const void *a, const void *b)
{
    return WH_ORDER(*(const double *)a, *(const double *)b);
}

static double median(double *times, int count)
{
    qsort(times, (size_t)count, sizeof *times, compare_times);
    return times[count / 2];
}

static double time_screen(const workload *work, const whorl_searcher *searcher, int threads)
{
    whorl_error error = {WHORL_ERR_MEMORY, "out of memory"};
    uint16_t *scores = malloc(work->print_count * sizeof *scores);
    must(scores ? WHORL_OK : error.status, &error);
    double times[3];
    for (int i = 0; i < (int)WH_COUNT(times); i++) {
        const double start = omp_get_wtime();
        must(wh_searcher_screen(searcher, work->probes[i % work->probe_count], threads, scores,
                                &error),
             &error);
        times[i] = omp_get_wtime() - start;
    }
    free(scores);
    return median(times, WH_COUNT(times));
}

/* Prints one row. False if a list differs from the first run's. */
static bool run(workload *work, whorl_device device, int threads)
{
    whorl_error error;
    whorl_searcher *searcher;
    must(whorl_searcher_create(work->index, &(whorl_searcher_options){.device = device}, &searcher,
                               &error),
         &error);
    const double screen_time = time_screen(work, searcher, threads);
    double times[MAX_PROBES];
    int found = 0;
    bool same = true;
    for (int i = 0; i < work->probe_count; i++) {
        whorl_candidates *list;
        const double start = omp_get_wtime();
        must(whorl_search(searcher, work->probes[i], &(whorl_search_options){.threads = threads},
                          &list, &error),
             &error);
        times[i] = omp_get_wtime() - start;
        found += whorl_candidates_at(list, 0)->key == mate_of(work, i);
        if (work->first_lists[i]) {
            same &= same_lists(work->first_lists[i], list);
            whorl_candidates_free(list);
        } else {
            work->first_lists[i] = list;
        }
    }
    const double time = median(times, work->probe_count);
    const double rate = (double)work->print_count / time;
    printf("%-26s %7d %9.1f %9.1f %12.0f %9.0f %7d %s\n", whorl_searcher_device_name(searcher),
           threads, time * 1e3, screen_time * 1e3, rate, rate / work->baseline_rate, found,
           same ? "same" : "DIFFERENT");
    fflush(stdout);
    whorl_searcher_free(searcher);
    return same;
}

int main(int argc, char **argv)
{
    static workload work;
    const long prints = argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_PRINTS;
    const long probes = argc > 2 ? strtol(argv[2], NULL, 10) : DEFAULT_PROBES;
    if (argc > 3 || prints < 1 || probes < 1 || probes > MAX_PROBES) {
        fprintf(stderr, "usage: bench-search [PRINTS [PROBES]], with at most %d probes\n",
                MAX_PROBES);
        return 2;
    }
    work.print_count = (size_t)prints;
    work.probe_count = (int)probes;

    const double start = omp_get_wtime();
    prepare(&work);
    printf("%ld synthetic prints of %d minutiae, made and indexed in %.1f s\n", prints,
           PRINT_MINUTIAE, omp_get_wtime() - start);
    printf("%ld synthetic probes of %d minutiae at any rotation; times are medians\n", probes,
           PROBE_MINUTIAE);
    work.baseline_rate = plain_matcher_rate(&work);
    printf("baseline: the plain C matcher on one core, %.0f prints/s\n\n", work.baseline_rate);

    printf("%-26s %7s %9s %9s %12s %9s %7s %s\n", "device", "threads", "search ms", "screen ms",
           "prints/s", "x plain", "rank 1", "lists");
    const int cores = wh_thread_count(0);
    bool same = run(&work, WHORL_DEVICE_CPU, 1);
    same &= run(&work, WHORL_DEVICE_CPU, cores);
    whorl_error error;
    if (whorl_device_check(WHORL_DEVICE_CUDA, &error) == WHORL_OK)
        same &= run(&work, WHORL_DEVICE_CUDA, cores);
    else
        printf("GPU skipped: %s\n", error.message);
    return same ? 0 : 1;
}
