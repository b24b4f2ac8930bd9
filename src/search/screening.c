#include "search/screening.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/numeric.h"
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

/* One variant of a query. */
typedef struct screened {
    const whorl_query *query;
    size_t variant;
} screened;

/* For this shard. */
static bool needs_tables(const whorl_searcher *searcher, screened probe, wh_screen_basis basis)
{
    const size_t coded = wh_uses_codes(probe.query) ? wh_index_coded_count(searcher->index) : 0;
    const size_t prints = basis == WH_BY_CODES ? coded : searcher->index->print_count - coded;
    return prints > 0 && wh_needs_panels(probe.query, probe.variant, basis);
}

static whorl_status screen_probes(const whorl_searcher *searcher, const screened *probes,
                                  wh_screening *screenings, size_t count,
                                  const whorl_search_options *options, whorl_error *error)
{
    wh_stopwatch watch = wh_stopwatch_start(options);
    wh_probe_tables tables[MAX_PROBES][WH_SCREEN_BASES] = {0};
    bool built = true;
#pragma omp parallel for reduction(&& : built) num_threads(wh_thread_count(options->threads)) if (count > 1)
    for (size_t i = 0; i < count; i++) {
        built = built && screenings[i].scores;
        screenings[i].uses_codes = wh_uses_codes(probes[i].query);
        const whorl_probe *probe = wh_variant(probes[i].query, probes[i].variant);
        for (wh_screen_basis basis = 0; basis < WH_SCREEN_BASES; basis++) {
            if (needs_tables(searcher, probes[i], basis))
                built = built && wh_probe_tables_init(&tables[i][basis], probe, basis);
            screenings[i].panels[basis] = tables[i][basis].panels;
            screenings[i].panel_counts[basis] = tables[i][basis].count;
        }
    }
    wh_stopwatch_lap(&watch, WHORL_STAGE_PANELS);
    const whorl_status status =
        built ? screen_index(searcher, screenings, count, options->threads, error)
              : wh_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        for (wh_screen_basis basis = 0; basis < WH_SCREEN_BASES; basis++)
            wh_probe_tables_free(&tables[i][basis]);
    wh_stopwatch_lap(&watch, WHORL_STAGE_SCREEN);
    return status;
}

whorl_status wh_searcher_screen(const whorl_searcher *searcher, const whorl_probe *probe,
                                int threads, uint16_t *scores, whorl_error *error)
{
    return screen_probes(searcher, &(screened){&(whorl_query){.probe = probe}, 0},
                         &(wh_screening){.scores = scores}, 1,
                         &(whorl_search_options){.threads = threads}, error);
}

static void keep_greater(uint16_t *scores, const uint16_t *others, size_t count, int threads)
{
#pragma omp parallel for num_threads(wh_thread_count(threads)) if (count > MIN_PRINTS_FOR_THREADS)
    for (size_t i = 0; i < count; i++)
        scores[i] = (uint16_t)wh_max(scores[i], others[i]);
}

static bool is_cut_short(const whorl_query *query, wh_screen_basis basis, size_t prints,
                         const whorl_search_options *options)
{
    return wh_needs_panels(query, 0, basis) &&
           wh_shortlist_size_for(query, basis, prints, options).first.matched < prints;
}

whorl_status wh_screen_queries(const whorl_searcher *searcher, const whorl_query *queries,
                               size_t count, const whorl_search_options *options, uint16_t **scores,
                               whorl_error *error)
{
    const size_t print_count = searcher->index->print_count;
    const size_t total = searcher->total_prints;
    bool needed = false;
    for (size_t i = 0; i < count; i++)
        for (wh_screen_basis basis = 0; basis < WH_SCREEN_BASES; basis++)
            needed |= is_cut_short(&queries[i], basis, total, options);
    for (size_t i = 0; i < count; i++)
        scores[i] = needed ? wh_searcher_borrow_scores(searcher) : NULL;
    if (!needed)
        return WHORL_OK;

    whorl_status status = WHORL_OK;
    size_t query = 0, variant = 0;
    while (query < count && status == WHORL_OK) {
        screened probes[MAX_PROBES] = {0};
        wh_screening screenings[MAX_PROBES] = {0};
        uint16_t *owners[MAX_PROBES] = {0};
        size_t taken = 0;
        while (query < count && taken < MAX_PROBES) {
            const screened probe = {&queries[query], variant};
            if (variant == 0 || needs_tables(searcher, probe, WH_BY_SKETCHES) ||
                needs_tables(searcher, probe, WH_BY_CODES)) {
                probes[taken] = probe;
                owners[taken] = scores[query];
                screenings[taken++].scores =
                    variant ? wh_searcher_borrow_scores(searcher) : scores[query];
            }
            variant = variant + 1 < wh_variant_count(&queries[query]) ? variant + 1 : 0;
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
