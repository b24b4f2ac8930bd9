#include "casework/threshold_search.h"

#include "match/fmr.h"

enum {
    DEEPENING = 8 /* by which a list that holds nothing but hits is lengthened */
};

whorl_status wh_threshold_search_begin(wh_threshold_search *search,
                                       const whorl_run_options *options, whorl_error *error)
{
    *search = (wh_threshold_search){0};
    if (options)
        search->options = *options;
    if (search->options.fpir == 0)
        search->options.fpir = WHORL_DEFAULT_RUN_FPIR;
    if (search->options.fpir > 0 && search->options.fpir < 1)
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_ARGUMENT, "the chance of a false hit must lie between 0 and 1");
}

whorl_status wh_threshold_search_add(wh_threshold_search *search, const whorl_template *features,
                                     const whorl_steering *steering, whorl_error *error)
{
    WH_TRY(whorl_query_create(features, steering, &search->queries[search->count], error));
    search->lists[search->count++] = NULL;
    return WHORL_OK;
}

double wh_threshold_search_fpir(const wh_threshold_search *search, const whorl_candidate *candidate)
{
    return wh_fmr_of_any(candidate->match.fmr, search->comparisons);
}

const whorl_candidate *wh_threshold_search_hit(const wh_threshold_search *search, size_t query,
                                               size_t rank)
{
    const whorl_candidates *list = search->lists[query];
    if (!list || rank >= whorl_candidates_count(list))
        return NULL;
    const whorl_candidate *candidate = whorl_candidates_at(list, rank);
    return wh_threshold_search_fpir(search, candidate) <= search->options.fpir ? candidate : NULL;
}

whorl_status wh_threshold_search_run(wh_threshold_search *search, whorl_error *error)
{
    if (search->count == 0 || whorl_index_count(search->index) == 0)
        return WHORL_OK;
    if (!search->searcher)
        WH_TRY(whorl_searcher_create(search->index, &search->options.searcher, &search->searcher,
                                     error));
    const whorl_search_options usual = {.top = WHORL_DEFAULT_TOP,
                                        .threads = search->options.threads};
    WH_TRY(whorl_search_batch(search->searcher, search->queries, search->count, &usual,
                              search->lists, error));
    for (size_t i = 0; i < search->count; i++)
        for (whorl_search_options deeper = usual;
             wh_threshold_search_hit(search, i, deeper.top - 1);) {
            deeper.top *= DEEPENING;
            whorl_candidates_free(search->lists[i]);
            WH_TRY(whorl_search_query(search->searcher, &search->queries[i], &deeper,
                                      &search->lists[i], error));
        }
    return WHORL_OK;
}

json_t *wh_threshold_search_settings(const wh_threshold_search *search)
{
    return json_pack("{sf sI}", "fpir", search->options.fpir, "comparisons",
                     (json_int_t)search->comparisons);
}

void wh_threshold_search_clear(wh_threshold_search *search)
{
    for (size_t i = 0; i < search->count; i++) {
        whorl_query_free(&search->queries[i]);
        whorl_candidates_free(search->lists[i]);
    }
    search->count = 0;
}

void wh_threshold_search_release(wh_threshold_search *search)
{
    wh_threshold_search_clear(search);
    whorl_searcher_free(search->searcher);
    whorl_index_free(search->index);
    search->searcher = NULL;
    search->index = NULL;
}
