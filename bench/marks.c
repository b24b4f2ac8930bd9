/* Times searches by real probes, from prepared query to final list, with their mates in the gallery
 * and without. */
#include "real_sets.h"
#include "search/searcher.h"

/* A gallery loses its mates as a resident one would, without being loaded again. */
static double time_trial(whorl_searcher *searcher, const trial *t, bool mated, double *stages,
                         size_t *found)
{
    whorl_error error;
    whorl_candidates *list;
    const whorl_search_options options = {.stage_seconds = stages};
    must(wh_searcher_apply_delta(searcher, t->mates, mated ? 0 : t->mate_count, &error), &error);
    const double start = omp_get_wtime();
    must(whorl_search_query(searcher, &t->query, &options, &list, &error), &error);
    const double seconds = omp_get_wtime() - start;
    *found += mate_rank(searcher->index, t, list) == 1;
    whorl_candidates_free(list);
    return seconds;
}

static void time_set(whorl_searcher *searcher, const probe_set *set, bool mated)
{
    double *seconds = must_allocate(set->count, sizeof *seconds);
    double stages[WHORL_STAGE_COUNT] = {0}, total = 0;
    size_t count = 0, found = 0;
    for (const trial *t = set->trials; t < set->trials + set->count; t++) {
        if (!t->query.probe)
            continue;
        if (count == 0) /* the first search sets up buffers and threads */
            time_trial(searcher, t, mated, NULL, &(size_t){0});
        total += seconds[count++] = time_trial(searcher, t, mated, stages, &found);
    }
    const double middle = median(seconds, count);
    printf("  %-14s %7zu %7zu %7.1f %7.1f %7.1f |", mated ? "with mates" : "without mates", count,
           found, 1e3 * total / (double)count, 1e3 * middle, 1e3 * seconds[count - (count > 0)]);
    for (int stage = 0; stage < WHORL_STAGE_COUNT; stage++)
        printf(" %7.1f", 1e3 * stages[stage] / (double)count);
    printf("\n");
    free(seconds);
}

int main(int argc, char **argv)
{
    size_t prints;
    const whorl_device device = parse_sets(argc, argv, &prints);
    const size_t copies = copies_needed(prints);
    hidden_gallery gallery = hide_gallery(argv[2], prints / copies);
    whorl_index *index = repeated_index(gallery.index, 1, copies);
    whorl_searcher *searcher = must_open(index, device, 0);
    printf("%zu real prints among %zu x %zu synthetic ones, on %s\n", gallery.real_count, copies,
           prints / copies, whorl_searcher_device_name(searcher));
    printf("A print takes %.0f bytes of the index, and %.0f of the GPU\n",
           index_bytes_per_print(index),
           (double)(searcher->backend.device_bytes + searcher->scorer_memory) /
               (double)index->print_count);
    for (int i = FIRST_SET_ARGUMENT; i < argc; i += SET_ARGUMENTS) {
        probe_set set = read_set(&gallery, argv + i);
        printf("\n%s, in ms\n  %-14s %7s %7s %7s %7s %7s |", set.name, "", "probes", "rank 1",
               "mean", "median", "longest");
        for (int stage = 0; stage < WHORL_STAGE_COUNT; stage++)
            printf(" %7s", STAGES[stage]);
        printf("\n");
        time_set(searcher, &set, true);
        time_set(searcher, &set, false);
        release_set(&set);
    }
    whorl_searcher_free(searcher);
    whorl_index_free(index);
    release_gallery(&gallery);
    return 0;
}
