/* Times searches of a growing synthetic gallery, from prepared probe to final list, and sets each
 * stage beside the measured ceiling of the hardware.
 *
 * Usage: bench-search cpu|gpu [PRINTS]
 * Exits with 1 if any two ways of searching disagree about a candidate. */
#include <string.h>

#include "base/cpu.h"
#include "ceilings.h"
#include "full_prints.h"
#include "search/shortlist.h"

enum {
    CPU_PRINTS = 1000000,
    GPU_PRINTS = 10000000,
    MIN_PRINTS = 10000,
    SMALLEST_STEP = 100000,
    GROWTH = 10,
    PROBES = 32,
    FEW_PROBES = 5,  /* where a search is slow */
    CAP_DIVISOR = 4, /* streaming is timed with this fraction of the memory that it wants */
    BANDWIDTH_RUNS = 3,
    DONOR_FINGERS = 32,
};

static const double GIGA = 1e9;

typedef struct bench {
    whorl_device device;
    gpu_ceilings gpu;
    donors *donors;
    whorl_index *distinct, *index;   /* the second repeats the first */
    whorl_query queries[PROBES];     /* the mate of each has its number as key */
    whorl_candidates *lists[PROBES]; /* the first found at this size */
    bool differed;
} bench;

/* In seconds a search: the median of the whole, and the mean of each stage. */
typedef struct timing {
    double search, stages[WHORL_STAGE_COUNT];
} timing;

static void check_list(bench *b, size_t number, whorl_candidates *list)
{
    if (!b->lists[number]) {
        b->lists[number] = list;
        return;
    }
    if (!same_lists(b->lists[number], list)) {
        printf("  THE LIST OF PROBE %zu DIFFERS\n", number);
        b->differed = true;
    }
    whorl_candidates_free(list);
}

static void forget_lists(bench *b)
{
    for (size_t i = 0; i < PROBES; i++) {
        whorl_candidates_free(b->lists[i]);
        b->lists[i] = NULL;
    }
}

/* After one search that is not counted, since it sets up buffers and threads. */
static timing time_searches(bench *b, const whorl_searcher *searcher, size_t count, int threads)
{
    timing mean = {0};
    double seconds[PROBES + 1];
    for (size_t run = 0; run <= count; run++) {
        whorl_error error;
        whorl_candidates *list;
        const whorl_search_options options = {.threads = threads,
                                              .stage_seconds = run ? mean.stages : NULL};
        const double start = omp_get_wtime();
        must(whorl_search_query(searcher, &b->queries[run % count], &options, &list, &error),
             &error);
        seconds[run] = omp_get_wtime() - start;
        check_list(b, run % count, list);
    }
    mean.search = median(seconds + 1, count);
    for (int stage = 0; stage < WHORL_STAGE_COUNT; stage++)
        mean.stages[stage] /= (double)count;
    return mean;
}

static void print_rate(const bench *b, const char *name, double seconds)
{
    printf("  %-22s %9.2f ms a probe %9.2f million prints/s\n", name, 1e3 * seconds,
           (double)b->index->print_count / seconds / 1e6);
}

static double run_batch(bench *b, const whorl_searcher *searcher)
{
    whorl_error error;
    whorl_candidates *lists[PROBES];
    const double start = omp_get_wtime();
    must(whorl_search_batch(searcher, b->queries, PROBES, NULL, lists, &error), &error);
    const double seconds = omp_get_wtime() - start;
    for (size_t i = 0; i < PROBES; i++)
        check_list(b, i, lists[i]);
    return seconds;
}

/* On a GPU the first batch is not counted, since it pins more buffers. */
static void time_batch(bench *b, const whorl_searcher *searcher)
{
    if (searcher->on_gpu)
        run_batch(b, searcher);
    print_rate(b, "as one batch", run_batch(b, searcher) / PROBES);
}

/* A probe that finds nothing decisive is searched deeper. */
static void time_other_probes(const bench *b, const whorl_searcher *searcher, const char *name,
                              bool embedded, bool mated)
{
    double seconds[FEW_PROBES];
    for (size_t i = 0; i < FEW_PROBES; i++) {
        whorl_error error;
        whorl_candidates *list;
        const size_t finger = mated ? i : b->index->print_count + i;
        whorl_probe *probe = embedded ? embedded_probe(finger, b->donors, WORKLOAD_PROBE_MINUTIAE)
                                      : synthetic_probe(finger, WORKLOAD_PRINT_MINUTIAE,
                                                        WORKLOAD_PROBE_MINUTIAE, NULL);
        const double start = omp_get_wtime();
        must(whorl_search(searcher, probe, NULL, &list, &error), &error);
        seconds[i] = omp_get_wtime() - start;
        whorl_candidates_free(list);
        whorl_probe_free(probe);
    }
    print_rate(b, name, median(seconds, FEW_PROBES));
}

/* What the screen must read. */
static double screened_bytes(const whorl_index *index)
{
    return (double)index->print_count *
           (sizeof(uint64_t) + WORKLOAD_PRINT_MINUTIAE * (sizeof(wh_sketch) + sizeof(uint32_t)));
}

/* The best rate at which the threads can do nothing but read the index's sketches. */
static double host_bandwidth(const whorl_index *index, int threads)
{
    const double bytes = (double)index->print_count * WORKLOAD_PRINT_MINUTIAE * sizeof(wh_sketch);
    double best = 0;
    for (int run = 0; run < BANDWIDTH_RUNS; run++) {
        unsigned bits = 0;
        const double start = omp_get_wtime();
#pragma omp parallel num_threads(threads) reduction(| : bits)
        for (size_t k = 0; k < index->segment_count; k++) {
            const wh_sketches *part = &index->segments[k].sketches;
            const uint16_t *cells = (const uint16_t *)part->sketches;
            const size_t count = part->first[part->print_count] * WH_SKETCH_NEIGHBOURS;
            uint16_t own = 0;
#pragma omp for nowait
            for (size_t i = 0; i < count; i++)
                own |= cells[i];
            bits |= own;
        }
        best = fmax(best, bits ? bytes / (omp_get_wtime() - start) : 0);
    }
    return best;
}

static void print_share(const char *name, double rate, double ceiling, const char *of)
{
    printf("  %-22s %9.1f GB/s, %.0f%% of %s, %.1f GB/s\n", name, rate / GIGA, 100 * rate / ceiling,
           of, ceiling / GIGA);
}

static void print_stages(const bench *b, const timing *times)
{
    double total = 0;
    for (int stage = 0; stage < WHORL_STAGE_COUNT; stage++)
        total += times->stages[stage];
    for (int stage = 0; stage < WHORL_STAGE_COUNT; stage++)
        printf("    %-20s %9.2f ms %5.1f%%\n", STAGES[stage], 1e3 * times->stages[stage],
               100 * times->stages[stage] / total);
    const size_t listed = wh_shortlist_size_for(&b->queries[0], WH_BY_SKETCHES,
                                                b->index->print_count, &(whorl_search_options){0})
                              .first.matched;
    printf("  %-22s %9zu prints, %.0f a second\n", "the matcher scores", listed,
           (double)listed / times->stages[WHORL_STAGE_MATCH]);
}

/* Returns the bytes that the screen took on the GPU. */
static size_t time_size(bench *b)
{
    const double start = omp_get_wtime();
    whorl_searcher *searcher = must_open(b->index, b->device, 0);
    printf("  %-22s %9.2f s on %s\n", "ready in", omp_get_wtime() - start,
           whorl_searcher_device_name(searcher));
    const timing times = time_searches(b, searcher, PROBES, 0);
    print_rate(b, "one at a time", times.search);
    print_stages(b, &times);
    print_share("the screen reads", screened_bytes(b->index) / times.stages[WHORL_STAGE_SCREEN],
                searcher->on_gpu ? b->gpu.read : host_bandwidth(b->index, wh_thread_count(0)),
                "the memory's bandwidth");
    time_batch(b, searcher);
    time_other_probes(b, searcher, "without a mate", false, false);
    time_other_probes(b, searcher, "with embeddings", true, true);
    time_other_probes(b, searcher, "the same, no mate", true, false);

    int found = 0;
    for (int i = 0; i < PROBES; i++)
        found += whorl_candidates_at(b->lists[i], 0)->key == i;
    printf("  %-22s %9d of %d\n", "mates at rank 1", found, PROBES);
    const double prints = (double)b->index->print_count;
    printf("  %-22s %9.0f bytes a print, on disk and in memory\n", "the index",
           index_bytes_per_print(b->index));
    const size_t device_bytes = searcher->backend.device_bytes;
    if (searcher->on_gpu)
        printf("  %-22s %9.0f bytes a print, and at most %zu MB for the matcher\n", "device memory",
               (double)device_bytes / prints, searcher->scorer_memory >> 20);
    whorl_searcher_free(searcher);
    return device_bytes;
}

static void time_streaming(bench *b, size_t cap)
{
    printf("\nStreamed, with a cap of %zu MB\n", cap >> 20);
    const double start = omp_get_wtime();
    whorl_searcher *searcher = must_open(b->index, WHORL_DEVICE_CUDA, cap);
    const double streamed = (double)searcher->backend.streamed_bytes;
    printf("  %-22s %9.2f s; %.2f GB are streamed, %.2f of them staged\n", "ready in",
           omp_get_wtime() - start, streamed / GIGA, (double)searcher->backend.staged_bytes / GIGA);
    const timing times = time_searches(b, searcher, FEW_PROBES, 0);
    print_rate(b, "one at a time", times.search);
    print_stages(b, &times);
    const double read =
        streamed * (double)wh_sketched_minutia_size(false) / (double)wh_sketched_minutia_size(true);
    print_share("a whole search copies", read / times.search, b->gpu.copy, "the pinned copy rate");
    time_batch(b, searcher);
    whorl_searcher_free(searcher);
}

/* This shows what sharing the prints out costs, and not what a second GPU would gain. */
static void time_gpu_twice(bench *b)
{
    printf("\nThe first GPU, named twice\n");
    whorl_error error;
    whorl_searcher *searcher;
    const whorl_searcher_options options = {.device = WHORL_DEVICE_CUDA, .gpus = {.count = 2}};
    must(whorl_searcher_create(b->index, &options, &searcher, &error), &error);
    print_rate(b, "one at a time", time_searches(b, searcher, FEW_PROBES, 0).search);
    whorl_searcher_free(searcher);
}

/* From `fewest` threads, doubling, to every core. */
static void time_threads(bench *b, int fewest)
{
    printf("\n%7s %10s %9s %12s %12s\n", "threads", "search ms", "speed-up", "screen GB/s",
           "memory GB/s");
    whorl_searcher *searcher = must_open(b->index, WHORL_DEVICE_CPU, 0);
    const int cores = wh_thread_count(0);
    double slowest = 0;
    for (int threads = fewest, last = 0; last < cores;
         last = threads, threads = wh_min(2 * threads, cores)) {
        const timing times = time_searches(b, searcher, FEW_PROBES, threads);
        slowest = last ? slowest : times.search;
        printf("%7d %10.1f %9.1f %12.1f %12.1f\n", threads, 1e3 * times.search,
               slowest / times.search,
               screened_bytes(b->index) / times.stages[WHORL_STAGE_SCREEN] / GIGA,
               host_bandwidth(b->index, threads) / GIGA);
    }
    whorl_searcher_free(searcher);
}

/* Times a tenth, a hundredth and so on along the way. Returns as time_size does. */
static size_t grow_to(bench *b, size_t prints)
{
    if (prints / GROWTH >= SMALLEST_STEP)
        grow_to(b, prints / GROWTH);
    forget_lists(b);
    const size_t copies = copies_needed(prints), made = b->distinct->print_count;
    if (prints / copies > made)
        add_prints(b->distinct, made, prints / copies - made, make_full_print, b->donors);
    whorl_index_free(b->index);
    b->index = repeated_index(b->distinct, 0, copies);
    printf("\n%zu prints, %zu of them distinct\n", b->index->print_count, b->distinct->print_count);
    return time_size(b);
}

static donors *synthetic_donors(void)
{
    donors *pool = must_allocate(1, sizeof *pool);
#pragma omp parallel for ordered schedule(dynamic)
    for (uint64_t number = 0; number < DONOR_FINGERS; number++) {
        whorl_error error;
        whorl_synth_finger *finger;
        whorl_image *image;
        whorl_template *features;
        must(whorl_synth_finger_create(WORKLOAD_SEED, number, &finger, &error), &error);
        must(whorl_synth_image(finger, WHORL_SYNTH_IMPRESSION, 0, &image, &error), &error);
        must(whorl_extract(image, &(whorl_extract_options){.threads = 1}, &features, &error),
             &error);
#pragma omp ordered
        add_donor(pool, features);
        whorl_template_free(features);
        whorl_image_free(image);
        whorl_synth_finger_free(finger);
    }
    return pool;
}

static void prepare(bench *b)
{
    whorl_error error;
    must(whorl_device_check(b->device, &error), &error);
#ifdef WHORL_HAS_CUDA
    if (b->device == WHORL_DEVICE_CUDA)
        must(measure_gpu(&b->gpu, &error), &error);
#endif
    b->donors = synthetic_donors();
    must(whorl_index_create(&b->distinct, &error), &error);
    for (size_t i = 0; i < PROBES; i++)
        b->queries[i].probe =
            synthetic_probe(i, WORKLOAD_PRINT_MINUTIAE, WORKLOAD_PROBE_MINUTIAE, NULL);
    printf(
        "%d synthetic probes of %d minutiae at any rotation, synthetic prints of %d, %d threads\n",
        PROBES, WORKLOAD_PROBE_MINUTIAE, WORKLOAD_PRINT_MINUTIAE, wh_thread_count(0));
}

int main(int argc, char **argv)
{
    const bool gpu = argc > 1 && strcmp(argv[1], "gpu") == 0;
    const long prints = argc > 2 ? strtol(argv[2], NULL, 10) : gpu ? GPU_PRINTS : CPU_PRINTS;
    if (argc < 2 || argc > 3 || (!gpu && strcmp(argv[1], "cpu") != 0) || prints < MIN_PRINTS) {
        fprintf(stderr, "usage: bench-search cpu|gpu [PRINTS], with at least %d prints\n",
                MIN_PRINTS);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    bench b = {.device = gpu ? WHORL_DEVICE_CUDA : WHORL_DEVICE_CPU};
    prepare(&b);
    const size_t device_bytes = grow_to(&b, (size_t)prints);
    time_threads(&b, gpu ? wh_thread_count(0) : 1);
    if (gpu) {
        time_streaming(&b, device_bytes / CAP_DIVISOR);
        time_gpu_twice(&b);
    }
    printf("\n%s\n", b.differed ? "SOME LISTS DIFFER" : "Every way gave the same lists.");

    forget_lists(&b);
    for (size_t i = 0; i < PROBES; i++)
        whorl_probe_free((whorl_probe *)b.queries[i].probe);
    whorl_index_free(b.index);
    whorl_index_free(b.distinct);
    free(b.donors);
    return b.differed;
}
