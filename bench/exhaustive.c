/* Times --exhaustive on the GPU, at a rotation of 45 degrees, on synthetic galleries shaped like
 * two of the ALFI paper's, and shows what overlapping host and GPU gains.
 *
 * Usage: bench-exhaustive
 * Exits with 1 if the GPU's list differs from the CPU's. */
#include "match/cuda/pipeline.h"
#include "search/shortlist.h"
#include "workload.h"

enum {
    PROBES = 5
};

typedef struct shape {
    const char *name;
    size_t prints;
    int minutiae;
} shape;

static const shape SHAPES[] = {{"B5", 29258, 159}, {"B6", 387243, 38}};
static const whorl_probe_options ROTATION = {.limit_rotation = true, .rotation = 45};
static const whorl_search_options EXHAUSTIVE = {.exhaustive = true};

static double time_search(const whorl_searcher *searcher, const whorl_probe *probe,
                          whorl_candidates **list)
{
    whorl_error error;
    whorl_candidates_free(*list);
    const double start = omp_get_wtime();
    must(whorl_search(searcher, probe, &EXHAUSTIVE, list, &error), &error);
    return omp_get_wtime() - start;
}

static double time_pipeline(const whorl_searcher *searcher, const whorl_probe *probe, bool in_step)
{
    whorl_error error;
    wh_shortlist list = {.count = searcher->index->print_count};
    list.entries = must_allocate(list.count, sizeof *list.entries);
    int *scores = must_allocate(list.count, sizeof *scores);
    for (size_t i = 0; i < list.count; i++) {
        must(wh_index_print(searcher->index, i, &list.entries[i].print, &error), &error);
        scores[i] = WH_WANTED;
    }
    wh_pass pass = {.probe = probe,
                    .list = list.entries,
                    .count = list.count,
                    .encoded = wh_entry_template,
                    .scores = scores,
                    .in_step = in_step};
    const double start = omp_get_wtime();
    must(wh_score_on_gpus(&searcher->matchers, &pass, &error), &error);
    const double seconds = omp_get_wtime() - start;
    free(scores);
    free(list.entries);
    return seconds;
}

static bool run(const shape *gallery)
{
    whorl_index *index = synthetic_index(gallery->prints, gallery->minutiae);
    whorl_searcher *gpu = must_open(index, WHORL_DEVICE_CUDA, 0);
    whorl_searcher *cpu = must_open(index, WHORL_DEVICE_CPU, 0);
    whorl_candidates *on_gpu = NULL;
    whorl_candidates *on_cpu = NULL;
    double whole[PROBES], overlapped[PROBES], in_step[PROBES];
    double host = 0;
    for (size_t i = 0; i < PROBES; i++) {
        whorl_probe *probe =
            synthetic_probe(i, gallery->minutiae, WORKLOAD_PROBE_MINUTIAE, &ROTATION);
        whole[i] = time_search(gpu, probe, &on_gpu);
        overlapped[i] = time_pipeline(gpu, probe, false);
        in_step[i] = time_pipeline(gpu, probe, true);
        if (i == PROBES - 1)
            host = time_search(cpu, probe, &on_cpu);
        whorl_probe_free(probe);
    }
    const bool same = same_lists(on_gpu, on_cpu);
    const double prints = (double)gallery->prints;
    printf("%s: %zu synthetic prints of %d minutiae, on %s\n", gallery->name, gallery->prints,
           gallery->minutiae, whorl_searcher_device_name(gpu));
    printf("  whole search        %8.1f ms %10.0f prints/s\n", median(whole, PROBES) * 1e3,
           prints / median(whole, PROBES));
    printf("  matching, overlapped%8.1f ms\n", median(overlapped, PROBES) * 1e3);
    printf("  matching, in step   %8.1f ms\n", median(in_step, PROBES) * 1e3);
    printf("  %3d CPU threads     %8.1f ms %10.0f prints/s, %s list\n", omp_get_max_threads(),
           host * 1e3, prints / host, same ? "the same" : "A DIFFERENT");
    whorl_candidates_free(on_gpu);
    whorl_candidates_free(on_cpu);
    whorl_searcher_free(gpu);
    whorl_searcher_free(cpu);
    whorl_index_free(index);
    return same;
}

int main(void)
{
    whorl_error error;
    if (whorl_device_check(WHORL_DEVICE_CUDA, &error) != WHORL_OK) {
        printf("skipped: %s\n", error.message);
        return 0;
    }
    bool same = true;
    for (size_t i = 0; i < WH_COUNT(SHAPES); i++)
        same &= run(&SHAPES[i]);
    return same ? 0 : 1;
}
