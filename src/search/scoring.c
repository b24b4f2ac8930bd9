#include "search/scoring.h"

#include <string.h>

#include "base/cpu.h"
#include "match/matcher.h"
#include "match/score.h"
#include "search/chance.h"

enum {
    PRINTS_PER_REPORT = 8192,
    WAYS_ROUND = 2,
};

static whorl_status score_query(const whorl_query *query, const whorl_template *print, int *score,
                                whorl_error *error)
{
    WH_TRY(wh_match_score(query->probe, print, score, error));
    if (!query->reversed)
        return WHORL_OK;
    int reversed;
    WH_TRY(wh_match_score(query->reversed, print, &reversed, error));
    *score = wh_score_best_of(wh_max(*score, reversed), WAYS_ROUND);
    return WHORL_OK;
}

whorl_status whorl_compare_query(const whorl_query *query, const whorl_template *print,
                                 whorl_match **match, whorl_error *error)
{
    if (!query->reversed)
        return whorl_compare(query->probe, print, match, error);
    *match = NULL;
    int as_given, reversed;
    WH_TRY(wh_match_score(query->probe, print, &as_given, error));
    WH_TRY(wh_match_score(query->reversed, print, &reversed, error));
    WH_TRY(
        whorl_compare(reversed > as_given ? query->reversed : query->probe, print, match, error));
    (*match)->score =
        (double)wh_score_best_of(wh_max(as_given, reversed), WAYS_ROUND) / WH_SCORE_STEPS;
    (*match)->fmr = wh_chance_of_any((*match)->fmr, WAYS_ROUND);
    return WHORL_OK;
}

static whorl_status decode(const wh_contender *contender, whorl_template **features,
                           whorl_error *error)
{
    const wh_span encoded = contender->print.encoded;
    return wh_blame(error, whorl_template_decode(encoded.data, encoded.size, features, error),
                    "the index");
}

static whorl_status score_row(const wh_contender *contender, const whorl_query *queries,
                              size_t query_count, const whorl_search_options *options, int *row,
                              whorl_error *error)
{
    whorl_template *features;
    whorl_status status = decode(contender, &features, error);
    for (size_t i = 0; i < query_count && status == WHORL_OK; i++) {
        row[i] = WH_NOT_COMPARED;
        if (wh_passes_filters(&contender->print, &queries[i], options))
            status = score_query(&queries[i], features, &row[i], error);
    }
    whorl_template_free(features);
    return status;
}

whorl_status wh_score_list(const whorl_searcher *searcher, const wh_shortlist *list,
                           const whorl_query *queries, size_t query_count,
                           const whorl_search_options *options, int **scores, whorl_error *error)
{
    (void)searcher;
    int *rows = *scores = calloc(list->count * query_count + 1, sizeof **scores);
    if (!rows)
        return wh_fail_memory(error);
    for (size_t from = 0; from < list->count; from += PRINTS_PER_REPORT) {
        const size_t to = wh_min_size(from + PRINTS_PER_REPORT, list->count);
        whorl_error failure = {WHORL_OK, ""};
#pragma omp parallel for schedule(dynamic) num_threads(wh_thread_count(options->threads))
        for (size_t i = from; i < to; i++) {
            whorl_error cause;
            if (score_row(&list->contenders[i], queries, query_count, options,
                          rows + i * query_count, &cause) != WHORL_OK) {
#pragma omp critical
                failure = cause;
            }
        }
        if (failure.status != WHORL_OK)
            return wh_fail(error, failure.status, "%s", failure.message);
        WH_TRY(wh_report(&options->progress, to, list->count, error));
    }
    return WHORL_OK;
}

whorl_status wh_explain(const whorl_query *query, const wh_contender *contender, size_t searched,
                        wh_owned_candidate *owned, whorl_error *error)
{
    whorl_template *features;
    WH_TRY(decode(contender, &features, error));
    const whorl_status status = whorl_compare_query(query, features, &owned->match, error);
    whorl_template_free(features);
    WH_TRY(status);
    owned->id = strdup(contender->print.id);
    if (!owned->id)
        return wh_fail_memory(error);
    owned->candidate = (whorl_candidate){
        .id = owned->id,
        .position = contender->print.position,
        .key = contender->print.key,
        .match = *owned->match,
        .fpir = wh_chance_of_any(owned->match->fmr, searched),
    };
    return WHORL_OK;
}

void wh_candidate_release(wh_owned_candidate *owned)
{
    free(owned->id);
    whorl_match_free(owned->match);
}
