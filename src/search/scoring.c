#include "search/scoring.h"

#include <string.h>

#include "base/chars.h"
#include "base/cpu.h"
#include "match/cuda/pipeline.h"
#include "match/fmr.h"
#include "match/matcher.h"
#include "match/score.h"
#include "os/parallel.h"
#include "search/filters.h"
#include "search/variants.h"

enum {
    PRINTS_PER_REPORT = 8192
};

whorl_status whorl_compare_query(const whorl_query *query, const whorl_template *print,
                                 whorl_match **match, whorl_error *error)
{
    const size_t variants = wh_variant_count(query);
    if (variants == 1)
        return whorl_compare(query->probe, print, match, error);
    *match = NULL;
    size_t best = 0;
    int best_score = 0;
    for (size_t variant = 0; variant < variants; variant++) {
        int score;
        WH_TRY(wh_match_score(wh_variant(query, variant), print, &score, error));
        score -= wh_handicap(wh_variant(query, variant));
        best = score > best_score ? variant : best;
        best_score = wh_max(score, best_score);
    }
    WH_TRY(whorl_compare(wh_variant(query, best), print, match, error));
    const size_t tries = wh_try_count(query);
    (*match)->score = (double)wh_score_best_of(best_score, tries) / WH_SCORE_STEPS;
    (*match)->fmr = wh_fmr_of_any(wh_false_match_rate(best_score), tries);
    return WHORL_OK;
}

static whorl_status decode(wh_span encoded, whorl_template **features, whorl_error *error)
{
    return wh_error_prefix(
        error, whorl_template_decode(encoded.data, encoded.size, features, error), "the index");
}

static whorl_status score_if_wanted(void *user, size_t number, whorl_error *error)
{
    const wh_pass *pass = user;
    if (pass->scores[number] != WH_WANTED)
        return WHORL_OK;
    whorl_template *features;
    WH_TRY(decode(pass->encoded(pass->list, number), &features, error));
    const whorl_status status = wh_match_score(pass->probe, features, &pass->scores[number], error);
    whorl_template_free(features);
    return status;
}

static whorl_status score_on_host(wh_pass *pass, whorl_error *error)
{
    const size_t count = pass->count;
    do {
        while (pass->next < count && pass->scores[pass->next] != WH_WANTED)
            pass->next++;
        if (pass->next == count)
            break;
        WH_TRY(wh_parallel_for_until(pass->deadline, &pass->next,
                                     wh_min_size(pass->next + PRINTS_PER_REPORT, count),
                                     pass->threads, score_if_wanted, pass, error));
        WH_TRY(wh_progress(pass->progress, pass->next, count, error));
    } while (!wh_is_past(pass->deadline));
    return WHORL_OK;
}

static whorl_status mark_wanted(const wh_shortlist *list, const whorl_query *query,
                                const whorl_search_options *options, int **scores,
                                whorl_error *error)
{
    int *marks = *scores = malloc((list->count + 1) * sizeof *marks);
    if (!marks)
        return wh_fail_memory(error);
#pragma omp parallel for if (list->count > PRINTS_PER_REPORT)                                      \
    num_threads(wh_thread_count(options->threads))
    for (size_t i = 0; i < list->count; i++)
        marks[i] = wh_passes_filters(&list->entries[i].print, query, options) ? WH_WANTED
                                                                              : WH_NOT_COMPARED;
    return WHORL_OK;
}

/* The GPU and the host give the same scores, so they may share the work in any way. */
static whorl_status score_variant(const wh_gpu_matchers *gpus, wh_pass *pass, wh_scoring *scoring,
                                  whorl_error *error)
{
    pass->next = scoring->on_gpu;
    WH_TRY(wh_score_on_gpus(gpus, pass, error));
    scoring->on_gpu = pass->next;
    if (pass->next < pass->count)
        return WHORL_OK;
    pass->next = scoring->on_host;
    WH_TRY(score_on_host(pass, error));
    scoring->on_host = pass->next;
    return WHORL_OK;
}

whorl_status wh_score_list(const whorl_searcher *searcher, const wh_shortlist *list,
                           const whorl_query *query, const whorl_search_options *options,
                           double deadline, wh_scoring *scoring, whorl_error *error)
{
    const size_t variants = wh_variant_count(query);
    for (; scoring->variant < variants; scoring->variant++) {
        int **scores = scoring->variant ? &scoring->latest : &scoring->scores;
        if (!*scores)
            WH_TRY(mark_wanted(list, query, options, scores, error));
        wh_pass pass = {.probe = wh_variant(query, scoring->variant),
                        .list = list->entries,
                        .count = list->count,
                        .encoded = wh_entry_template,
                        .scores = *scores,
                        .threads = options->threads,
                        .progress = &options->progress,
                        .deadline = deadline};
        WH_TRY(score_variant(&searcher->matchers, &pass, scoring, error));
        scoring->reached = (scoring->variant * list->count + pass.next) / variants;
        if (scoring->on_host < list->count)
            return WHORL_OK;
        scoring->on_gpu = scoring->on_host = 0;
        const int handicap = wh_handicap(pass.probe);
        for (size_t i = 0; scoring->latest && i < list->count; i++)
            scoring->scores[i] = wh_max(scoring->scores[i], scoring->latest[i] - handicap);
        free(scoring->latest);
        scoring->latest = NULL;
    }
    const size_t tries = wh_try_count(query);
    for (size_t i = 0; tries > 1 && i < list->count; i++)
        if (scoring->scores[i] != WH_NOT_COMPARED)
            scoring->scores[i] = wh_score_best_of(scoring->scores[i], tries);
    scoring->done = true;
    return WHORL_OK;
}

void wh_scoring_release(wh_scoring *scoring)
{
    free(scoring->scores);
    free(scoring->latest);
}

whorl_status wh_make_candidate(const whorl_query *query, const wh_shortlist_entry *entry,
                               size_t searched, wh_owned_candidate *owned, whorl_error *error)
{
    whorl_template *features;
    WH_TRY(decode(entry->print.encoded, &features, error));
    const whorl_status status = whorl_compare_query(query, features, &owned->match, error);
    whorl_template_free(features);
    WH_TRY(status);
    owned->id = wh_string_copy(entry->print.id);
    if (!owned->id)
        return wh_fail_memory(error);
    owned->candidate = (whorl_candidate){
        .id = owned->id,
        .position = entry->print.position,
        .key = entry->print.key,
        .match = *owned->match,
        .fpir = wh_fmr_of_any(owned->match->fmr, searched),
    };
    return WHORL_OK;
}

void wh_candidate_release(wh_owned_candidate *owned)
{
    free(owned->id);
    whorl_match_free(owned->match);
}
