#include "search/ranking.h"

#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/numeric.h"
#include "search/scoring.h"
#include "search/stopwatch.h"

enum {
    MIN_PRINTS_PER_SORT = 64
};

struct whorl_candidates {
    size_t count;
    wh_owned_candidate list[];
};

static int compare_fingers(const wh_contender *a, const wh_contender *b)
{
    const int by_id = strcmp(a->print.id, b->print.id);
    return by_id != 0 ? by_id : a->print.position - b->print.position;
}

static int compare_within_fingers(const void *first, const void *second)
{
    const int by_finger = compare_fingers(first, second);
    return by_finger != 0 ? by_finger : wh_compare_contenders(first, second);
}

/* Leaves the best print of each of the best `top` fingers, in order. Returns how many. */
static size_t keep_best_fingers(wh_contender *contenders, size_t count, size_t top)
{
    qsort(contenders, count, sizeof *contenders, compare_within_fingers);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || compare_fingers(&contenders[kept - 1], &contenders[i]) != 0)
            contenders[kept++] = contenders[i];
    qsort(contenders, kept, sizeof *contenders, wh_compare_contenders);
    return wh_min_size(kept, top);
}

/* The leaders collect at the front of the list. Once there are `top` of them, a print must beat the
 * last one to be sorted at all, and few do. */
static void rank_fingers(wh_shortlist *list, const int *scores, size_t top)
{
    wh_contender *contenders = list->contenders;
    const wh_contender *last = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (last && scores[i] < last->score)
            continue;
        contenders[i].score = scores[i];
        if (last && wh_compare_contenders(&contenders[i], last) > 0)
            continue;
        contenders[kept++] = contenders[i];
        if (kept / 2 >= top && kept >= MIN_PRINTS_PER_SORT) {
            kept = keep_best_fingers(contenders, kept, top);
            last = kept == top ? &contenders[top - 1] : NULL;
        }
    }
    list->count = keep_best_fingers(contenders, kept, top);
}

static whorl_status report(const whorl_query *query, const wh_shortlist *list, int threads,
                           whorl_candidates **candidates, whorl_error *error)
{
    whorl_candidates *made = calloc(1, sizeof *made + list->count * sizeof(wh_owned_candidate));
    if (!made)
        return wh_fail_memory(error);
    made->count = list->count;
    whorl_error failure = {WHORL_OK, ""};
#pragma omp parallel for schedule(dynamic) num_threads(wh_thread_count(threads))
    for (size_t i = 0; i < list->count; i++) {
        whorl_error cause;
        if (wh_explain(query, &list->contenders[i], list->searched, &made->list[i], &cause) !=
            WHORL_OK) {
#pragma omp critical
            failure = cause;
        }
    }
    if (failure.status == WHORL_OK)
        *candidates = made;
    else
        whorl_candidates_free(made);
    return wh_pass_on(&failure, error);
}

whorl_status wh_rank_screened(const whorl_searcher *searcher, const whorl_query *query,
                              uint16_t *screened, const whorl_search_options *options,
                              whorl_candidates **candidates, whorl_error *error)
{
    wh_stopwatch watch = wh_stopwatch_start(options);
    wh_shortlist list;
    int *scores = NULL;
    whorl_status status = wh_cut_shortlist(searcher->index, query, screened, options, &list, error);
    wh_stopwatch_lap(&watch, WHORL_STAGE_CUT);
    if (status == WHORL_OK)
        status = wh_score_list(searcher, &list, query, 1, options, &scores, error);
    wh_stopwatch_lap(&watch, WHORL_STAGE_MATCH);
    if (status == WHORL_OK) {
        rank_fingers(&list, scores, options->top ? options->top : WHORL_DEFAULT_TOP);
        status = report(query, &list, options->threads, candidates, error);
    }
    free(scores);
    free(list.contenders);
    wh_stopwatch_lap(&watch, WHORL_STAGE_REPORT);
    return status;
}

void whorl_candidates_free(whorl_candidates *candidates)
{
    for (size_t i = 0; candidates && i < candidates->count; i++)
        wh_candidate_release(&candidates->list[i]);
    free(candidates);
}

size_t whorl_candidates_count(const whorl_candidates *candidates)
{
    return candidates->count;
}

const whorl_candidate *whorl_candidates_at(const whorl_candidates *candidates, size_t number)
{
    return number < candidates->count ? &candidates->list[number].candidate : NULL;
}
