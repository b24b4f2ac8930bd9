#include "search/scoring.h"

#include <string.h>

#include "base/chars.h"
#include "base/cpu.h"
#include "match/matcher.h"
#include "match/score.h"
#include "search/chance.h"
#include "search/pipeline.h"

enum {
    PRINTS_PER_REPORT = 8192,
    WAYS_ROUND = 2,
};

static int better_way_round(int as_given, int reversed)
{
    return wh_score_best_of(wh_max(as_given, reversed), WAYS_ROUND);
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
    (*match)->score = (double)better_way_round(as_given, reversed) / WH_SCORE_STEPS;
    (*match)->fmr = wh_chance_of_any((*match)->fmr, WAYS_ROUND);
    return WHORL_OK;
}

static whorl_status decode(wh_span encoded, whorl_template **features, whorl_error *error)
{
    return wh_blame(error, whorl_template_decode(encoded.data, encoded.size, features, error),
                    "the index");
}

static whorl_status score_features(const whorl_query *query, const whorl_template *print,
                                   int *score, whorl_error *error)
{
    WH_TRY(wh_match_score(query->probe, print, score, error));
    if (!query->reversed)
        return WHORL_OK;
    int reversed;
    WH_TRY(wh_match_score(query->reversed, print, &reversed, error));
    *score = better_way_round(*score, reversed);
    return WHORL_OK;
}

whorl_status wh_score_print(const whorl_query *query, wh_span encoded, int *score,
                            whorl_error *error)
{
    whorl_template *features;
    WH_TRY(decode(encoded, &features, error));
    const whorl_status status = score_features(query, features, score, error);
    whorl_template_free(features);
    return status;
}

static whorl_status score_one(const wh_pass *pass, size_t number, whorl_error *error)
{
    return wh_score_print(&(whorl_query){.probe = pass->probe},
                          pass->list->contenders[number].print.encoded,
                          &pass->scores[number * pass->stride], error);
}

static whorl_status score_on_host(const wh_pass *pass, whorl_error *error)
{
    for (size_t from = 0, to; from < pass->list->count; from = to) {
        to = wh_min_size(from + PRINTS_PER_REPORT, pass->list->count);
        while (from < to && pass->scores[from * pass->stride] != WH_WANTED)
            from++;
        whorl_error failure = {WHORL_OK, ""};
#pragma omp parallel for schedule(dynamic) if (from < to)                                          \
    num_threads(wh_thread_count(pass->threads))
        for (size_t i = from; i < to; i++) {
            whorl_error cause;
            if (pass->scores[i * pass->stride] == WH_WANTED &&
                score_one(pass, i, &cause) != WHORL_OK) {
#pragma omp critical
                failure = cause;
            }
        }
        WH_TRY(wh_pass_on(&failure, error));
        if (from < to)
            WH_TRY(wh_report(pass->progress, to, pass->list->count, error));
    }
    return WHORL_OK;
}

/* The card and the host give the same scores, so they may share the work in any way. */
static whorl_status score_pass(const whorl_searcher *searcher, const whorl_query *query,
                               const whorl_search_options *options, const wh_pass *pass,
                               whorl_error *error)
{
#pragma omp parallel for if (pass->list->count > PRINTS_PER_REPORT)                                \
    num_threads(wh_thread_count(pass->threads))
    for (size_t i = 0; i < pass->list->count; i++)
        pass->scores[i * pass->stride] =
            wh_passes_filters(&pass->list->contenders[i].print, query, options) ? WH_WANTED
                                                                                : WH_NOT_COMPARED;
    WH_TRY(wh_score_on_card(searcher->matcher, pass, error));
    return score_on_host(pass, error);
}

static whorl_status score_query(const whorl_searcher *searcher, const whorl_query *query,
                                const whorl_search_options *options, const wh_pass *pass,
                                whorl_error *error)
{
    WH_TRY(score_pass(searcher, query, options, pass, error));
    if (!query->reversed)
        return WHORL_OK;
    wh_pass other = *pass;
    other.probe = query->reversed;
    other.stride = 1;
    other.scores = calloc(pass->list->count + 1, sizeof *other.scores);
    if (!other.scores)
        return wh_fail_memory(error);
    const whorl_status status = score_pass(searcher, query, options, &other, error);
    for (size_t i = 0; i < pass->list->count && status == WHORL_OK; i++) {
        int *score = &pass->scores[i * pass->stride];
        if (*score != WH_NOT_COMPARED)
            *score = better_way_round(*score, other.scores[i]);
    }
    free(other.scores);
    return status;
}

whorl_status wh_score_list(const whorl_searcher *searcher, const wh_shortlist *list,
                           const whorl_query *queries, size_t query_count,
                           const whorl_search_options *options, int **scores, whorl_error *error)
{
    *scores = calloc((list->count + 1) * query_count, sizeof **scores);
    if (!*scores)
        return wh_fail_memory(error);
    for (size_t i = 0; i < query_count; i++) {
        const wh_pass pass = {queries[i].probe,   list, *scores + i, query_count, options->threads,
                              &options->progress, false};
        WH_TRY(score_query(searcher, &queries[i], options, &pass, error));
    }
    return WHORL_OK;
}

whorl_status wh_explain(const whorl_query *query, const wh_contender *contender, size_t searched,
                        wh_owned_candidate *owned, whorl_error *error)
{
    whorl_template *features;
    WH_TRY(decode(contender->print.encoded, &features, error));
    const whorl_status status = whorl_compare_query(query, features, &owned->match, error);
    whorl_template_free(features);
    WH_TRY(status);
    owned->id = wh_string_copy(contender->print.id);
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
