/* What one core does: each screen kernel, the whole search, and the plain C matcher given every
 * print, beside the core's popcount rate. Prints and probes are synthetic. Times are the
 * processor time used, so that other programs disturb them less.
 *
 * Usage: bench-core [PRINTS] */
#include <time.h>

#include "base/cpu.h"
#include "match/matcher.h"
#include "screen/probe_tables.h"
#include "search/searcher.h"
#include "workload.h"

enum {
    DEFAULT_PRINTS = 1000000,
    PROBES = 7,
    SLOW_PRINTS = 1000, /* for plain C, whose time per print does not depend on how many */
    CYLINDER_WORDS = 4, /* of a 256-bit cylinder */
    POPCOUNT_WORDS = 512,
    POPCOUNT_ROUNDS = 100000,
    POPCOUNT_CHAINS = 8,
};

typedef struct descriptors {
    int probe_minutiae, print_minutiae;
} descriptors;

typedef struct workload {
    descriptors descriptors;
    size_t print_count;
    whorl_index *index;
    whorl_probe *probes[PROBES];
    whorl_probe *unmated[PROBES];
} workload;

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

/* 64-bit words a second, from the nearest cache, by the scalar instruction. */
#if WH_X86
__attribute__((target("popcnt")))
#endif
static double
popcount_rate(void)
{
    static volatile uint64_t words[POPCOUNT_WORDS];
    uint64_t sums[POPCOUNT_CHAINS] = {0};
    const double start = processor_seconds();
    for (uint64_t round = 0; round < POPCOUNT_ROUNDS; round++)
        for (int i = 0; i < POPCOUNT_WORDS; i += POPCOUNT_CHAINS)
            for (int chain = 0; chain < POPCOUNT_CHAINS; chain++)
                sums[chain] += (uint64_t)__builtin_popcountll(words[i + chain] ^ round);
    for (int chain = 0; chain < POPCOUNT_CHAINS; chain++)
        words[chain] = sums[chain];
    return (double)POPCOUNT_ROUNDS * POPCOUNT_WORDS / (processor_seconds() - start);
}

static size_t mate_of(const workload *work, int probe)
{
    return work->print_count * (size_t)probe / PROBES;
}

static double screen_rate(const workload *work, unsigned cpu_features)
{
    const wh_screen_kernels kernels = wh_screen_kernels_for(cpu_features);
    const size_t segments = cpu_features ? work->index->segment_count : 1;
    double rates[PROBES];
    for (int i = 0; i < PROBES; i++) {
        wh_probe_tables panels;
        must(wh_probe_tables_init(&panels, work->probes[i], WH_BY_SKETCHES) ? WHORL_OK
                                                                            : WHORL_ERR_MEMORY,
             &(whorl_error){WHORL_ERR_MEMORY, "out of memory"});
        size_t screened = 0;
        const double start = processor_seconds();
        for (size_t segment = 0; segment < segments; segment++) {
            wh_sketches prints = work->index->segments[segment].sketches;
            if (!cpu_features)
                prints.print_count = wh_min_size(prints.print_count, SLOW_PRINTS);
            for (int panel = 0; panel < panels.count; panel++)
                for (size_t print = 0; print < prints.print_count; print++)
                    wh_screen_print(kernels, &panels.panels[panel], &prints, print);
            screened += prints.print_count;
        }
        rates[i] = (double)screened / (processor_seconds() - start);
        wh_probe_tables_free(&panels);
    }
    return median(rates, PROBES);
}

static double search_rate(const workload *work, whorl_probe *const probes[PROBES], int *found)
{
    whorl_searcher *searcher = must_open(work->index, WHORL_DEVICE_CPU, 0);
    double rates[PROBES];
    for (int i = 0; i < PROBES; i++) {
        whorl_error error;
        whorl_candidates *list;
        const double start = processor_seconds();
        must(
            whorl_search(searcher, probes[i], &(whorl_search_options){.threads = 1}, &list, &error),
            &error);
        rates[i] = (double)work->print_count / (processor_seconds() - start);
        *found += whorl_candidates_at(list, 0)->key == (int64_t)mate_of(work, i);
        whorl_candidates_free(list);
    }
    whorl_searcher_free(searcher);
    return median(rates, PROBES);
}

static double plain_matcher_rate(const workload *work)
{
    double seconds = 0;
    for (size_t i = 0; i < SLOW_PRINTS; i++) {
        whorl_probe plain = *work->probes[i % PROBES];
        plain.kernels = wh_descriptor_kernels_for(WH_CPU_PLAIN);
        whorl_template *features = synthetic_print(i, work->descriptors.print_minutiae);
        whorl_error error;
        int score;
        const double start = processor_seconds();
        must(wh_match_score(&plain, features, &score, &error), &error);
        seconds += processor_seconds() - start;
        whorl_template_free(features);
    }
    return SLOW_PRINTS / seconds;
}

static void print_row(const char *name, double rate, double plain_rate, double ceiling)
{
    printf("%-28s %12.0f %9.1f %13.1f%%\n", name, rate, rate / plain_rate, 100 * rate / ceiling);
    fflush(stdout);
}

static void measure(descriptors sizes, size_t print_count, double popcounts)
{
    static const struct {
        const char *name;
        unsigned features;
    } kernels[] = {
        {"screen, plain C", WH_CPU_PLAIN},
        {"screen, AVX2", WH_CPU_AVX2},
        {"screen, AVX-512", WH_CPU_AVX512},
    };
    workload work = {.descriptors = sizes,
                     .print_count = print_count,
                     .index = synthetic_index(print_count, sizes.print_minutiae)};
    for (int i = 0; i < PROBES; i++) {
        work.probes[i] =
            synthetic_probe(mate_of(&work, i), sizes.print_minutiae, sizes.probe_minutiae, NULL);
        work.unmated[i] = synthetic_probe(print_count + (size_t)i, sizes.print_minutiae,
                                          sizes.probe_minutiae, NULL);
    }
    const double ceiling =
        popcounts / (CYLINDER_WORDS * sizes.probe_minutiae * sizes.print_minutiae);
    const double plain = plain_matcher_rate(&work);

    printf("\nprobes of %d minutiae, %zu prints of %d; popcount ceiling %.0f prints/s\n",
           sizes.probe_minutiae, print_count, sizes.print_minutiae, ceiling);
    printf("%-28s %12s %9s %14s\n", "", "prints/s", "x plain", "of ceiling");
    print_row("exhaustive matcher, plain C", plain, plain, ceiling);
    for (size_t i = 0; i < WH_COUNT(kernels); i++) {
        if (kernels[i].features & ~wh_cpu_features())
            printf("%-28s not on this processor\n", kernels[i].name);
        else
            print_row(kernels[i].name, screen_rate(&work, kernels[i].features), plain, ceiling);
    }
    int found = 0;
    print_row("whole search", search_rate(&work, work.probes, &found), plain, ceiling);
    print_row("whole search, no mate", search_rate(&work, work.unmated, &(int){0}), plain, ceiling);
    printf("mates ranked first: %d of %d\n", found, PROBES);

    for (int i = 0; i < PROBES; i++) {
        whorl_probe_free(work.probes[i]);
        whorl_probe_free(work.unmated[i]);
    }
    whorl_index_free(work.index);
}

int main(int argc, char **argv)
{
    const long prints = argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_PRINTS;
    if (argc > 2 || prints < 1) {
        fprintf(stderr, "usage: bench-core [PRINTS]\n");
        return 2;
    }
    double rates[PROBES];
    for (int i = 0; i < PROBES; i++)
        rates[i] = popcount_rate();
    const double popcounts = median(rates, PROBES);
    printf("One core counts the bits of %.2f billion 64-bit words a second. The ceiling is the\n"
           "rate at which it could compare every pair of minutiae as 256-bit cylinders, and do\n"
           "nothing else. The screen looks weights up instead, so it can pass 100%%.\n",
           popcounts / 1e9);
    measure((descriptors){29, 34}, (size_t)prints, popcounts);
    measure((descriptors){WORKLOAD_PROBE_MINUTIAE, WORKLOAD_PRINT_MINUTIAE}, (size_t)prints,
            popcounts);
    return 0;
}
