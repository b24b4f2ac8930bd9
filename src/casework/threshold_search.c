#include "casework/threshold_search.h"

#include "search/chance.h"

enum {
    DEEPENING = 8 /* by which a list that holds nothing but hits is lengthened */
};

whorl_status wh_trawl_begin(wh_trawl *trawl, const whorl_run_options *options, whorl_error *error)
{
    *trawl = (wh_trawl){0};
    if (options)
        trawl->options = *options;
    if (trawl->options.fpir == 0)
        trawl->options.fpir = WHORL_DEFAULT_RUN_FPIR;
    if (trawl->options.fpir > 0 && trawl->options.fpir < 1)
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_ARGUMENT, "the chance of a false hit must lie between 0 and 1");
}

whorl_status wh_trawl_add(wh_trawl *trawl, const whorl_template *features,
                          const whorl_steering *steering, whorl_error *error)
{
    WH_TRY(whorl_query_create(features, steering, &trawl->queries[trawl->count], error));
    trawl->lists[trawl->count++] = NULL;
    return WHORL_OK;
}

double wh_trawl_fpir(const wh_trawl *trawl, const whorl_candidate *candidate)
{
    return wh_chance_of_any(candidate->match.fmr, trawl->comparisons);
}

const whorl_candidate *wh_trawl_hit(const wh_trawl *trawl, size_t query, size_t rank)
{
    const whorl_candidates *list = trawl->lists[query];
    if (!list || rank >= whorl_candidates_count(list))
        return NULL;
    const whorl_candidate *candidate = whorl_candidates_at(list, rank);
    return wh_trawl_fpir(trawl, candidate) <= trawl->options.fpir ? candidate : NULL;
}

whorl_status wh_trawl_search(wh_trawl *trawl, whorl_error *error)
{
    if (trawl->count == 0 || whorl_index_count(trawl->index) == 0)
        return WHORL_OK;
    if (!trawl->searcher)
        WH_TRY(
            whorl_searcher_create(trawl->index, &trawl->options.searcher, &trawl->searcher, error));
    const whorl_search_options usual = {.top = WHORL_DEFAULT_TOP,
                                        .threads = trawl->options.threads};
    WH_TRY(whorl_search_batch(trawl->searcher, trawl->queries, trawl->count, &usual, trawl->lists,
                              error));
    for (size_t i = 0; i < trawl->count; i++)
        for (whorl_search_options deeper = usual; wh_trawl_hit(trawl, i, deeper.top - 1);) {
            deeper.top *= DEEPENING;
            whorl_candidates_free(trawl->lists[i]);
            WH_TRY(whorl_search_query(trawl->searcher, &trawl->queries[i], &deeper,
                                      &trawl->lists[i], error));
        }
    return WHORL_OK;
}

json_t *wh_trawl_settings(const wh_trawl *trawl)
{
    return json_pack("{sf sI}", "fpir", trawl->options.fpir, "comparisons",
                     (json_int_t)trawl->comparisons);
}

void wh_trawl_clear(wh_trawl *trawl)
{
    for (size_t i = 0; i < trawl->count; i++) {
        whorl_query_free(&trawl->queries[i]);
        whorl_candidates_free(trawl->lists[i]);
    }
    trawl->count = 0;
}

void wh_trawl_release(wh_trawl *trawl)
{
    wh_trawl_clear(trawl);
    whorl_searcher_free(trawl->searcher);
    whorl_index_free(trawl->index);
    trawl->searcher = NULL;
    trawl->index = NULL;
}
