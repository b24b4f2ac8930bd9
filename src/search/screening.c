#include "search/screening.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/numeric.h"
#include "os/heap.h"
#include "screen/probe_tables.h"
#include "search/shortlist_size.h"
#include "search/stopwatch.h"
#include "search/variants.h"

enum {
    MAX_PROBES = 2 * WH_MAX_SCREENED, /* room for two variants of each query */
    MIN_PRINTS_FOR_THREADS = 1 << 16,
    MIN_SCREENED_BY_THREADS = 512,
};

static whorl_status screen_index(const whorl_searcher *searcher, const wh_screening *screenings,
                                 size_t count, int threads, whorl_error *error)
{
    const wh_backend *loaded = &searcher->backend;
    const wh_backend *added = &searcher->delta.backend;
    WH_TRY(loaded->screen(loaded->state, screenings, count, threads, error));
    if (!added->screen)
        return WHORL_OK;
    wh_screening rest[MAX_PROBES];
    for (size_t i = 0; i < count; i++) {
        rest[i] = screenings[i];
        rest[i].scores += searcher->delta.first_added;
    }
    const size_t prints = searcher->index->print_count - searcher->delta.first_added;
    return added->screen(added->state, rest, count, prints < MIN_SCREENED_BY_THREADS ? 1 : threads,
                         error);
}

static whorl_status screen_probes(const whorl_searcher *searcher, const whorl_probe *const *probes,
                                  wh_screening *screenings, size_t count,
                                  const whorl_search_options *options, whorl_error *error)
{
    wh_stopwatch watch = wh_stopwatch_start(options);
    bool built = true;
#pragma omp parallel for reduction(&& : built) num_threads(wh_thread_count(options->threads)) if (count > 1)
    for (size_t i = 0; i < count; i++) {
        wh_probe_tables tables;
        built = wh_probe_tables_init(&tables, probes[i]) && screenings[i].scores && built;
        screenings[i].panels = tables.panels;
        screenings[i].panel_count = tables.count;
    }
    wh_stopwatch_lap(&watch, WHORL_STAGE_PANELS);
    const whorl_status status =
        built ? screen_index(searcher, screenings, count, options->threads, error)
              : wh_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        wh_aligned_free((void *)screenings[i].panels);
    wh_stopwatch_lap(&watch, WHORL_STAGE_SCREEN);
    return status;
}

whorl_status wh_searcher_screen(const whorl_searcher *searcher, const whorl_probe *probe,
                                int threads, uint16_t *scores, whorl_error *error)
{
    return screen_probes(searcher, &probe, &(wh_screening){.scores = scores}, 1,
                         &(whorl_search_options){.threads = threads}, error);
}

static void keep_greater(uint16_t *scores, const uint16_t *others, size_t count, int threads)
{
#pragma omp parallel for num_threads(wh_thread_count(threads)) if (count > MIN_PRINTS_FOR_THREADS)
    for (size_t i = 0; i < count; i++)
        scores[i] = (uint16_t)wh_max(scores[i], others[i]);
}

whorl_status wh_screen_queries(const whorl_searcher *searcher, const whorl_query *queries,
                               size_t count, const whorl_search_options *options, uint16_t **scores,
                               whorl_error *error)
{
    const size_t print_count = searcher->index->print_count;
    const size_t total = searcher->total_prints;
    bool needed = false;
    for (size_t i = 0; i < count; i++)
        needed |= wh_shortlist_size_for(&queries[i], total, options).first < total;
    for (size_t i = 0; i < count; i++)
        scores[i] = needed ? wh_searcher_borrow_scores(searcher) : NULL;
    if (!needed)
        return WHORL_OK;

    whorl_status status = WHORL_OK;
    size_t query = 0, variant = 0;
    while (query < count && status == WHORL_OK) {
        const whorl_probe *probes[MAX_PROBES] = {0};
        wh_screening screenings[MAX_PROBES] = {0};
        uint16_t *owners[MAX_PROBES] = {0};
        size_t taken = 0;
        for (; query < count && taken < MAX_PROBES; taken++) {
            probes[taken] = wh_variant(&queries[query], variant);
            owners[taken] = scores[query];
            screenings[taken].scores =
                variant ? wh_searcher_borrow_scores(searcher) : scores[query];
            variant = (variant + 1) % wh_variant_count(&queries[query]);
            query += variant == 0;
        }
        status = screen_probes(searcher, probes, screenings, taken, options, error);

        /* A print screens as well as it does in the best variant. */
        for (size_t i = 0; i < taken; i++) {
            if (screenings[i].scores == owners[i])
                continue;
            if (status == WHORL_OK)
                keep_greater(owners[i], screenings[i].scores, print_count, options->threads);
            wh_searcher_return_scores(searcher, screenings[i].scores);
        }
    }
    return status;
}
