/* A search: draw a short list, score it with the full matcher, and report each finger's best. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numeric.h"
#include "search/scoring.h"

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

/* Leaves the best print of each person and position, in order of score. */
static void rank_fingers(wh_shortlist *list, const int *scores)
{
    wh_contender *contenders = list->contenders;
    for (size_t i = 0; i < list->count; i++)
        contenders[i].score = scores[i];
    qsort(contenders, list->count, sizeof *contenders, compare_within_fingers);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (kept == 0 || compare_fingers(&contenders[kept - 1], &contenders[i]) != 0)
            contenders[kept++] = contenders[i];
    list->count = kept;
    qsort(contenders, kept, sizeof *contenders, wh_compare_contenders);
}

static whorl_status report_best(const whorl_query *query, const wh_shortlist *list, size_t top,
                                whorl_candidates **candidates, whorl_error *error)
{
    const size_t count = wh_min_size(top ? top : WHORL_DEFAULT_TOP, list->count);
    *candidates = calloc(1, sizeof **candidates + count * sizeof(wh_owned_candidate));
    if (!*candidates)
        return wh_fail_memory(error);
    (*candidates)->count = count;
    for (size_t i = 0; i < count; i++)
        WH_TRY(wh_explain(query, &list->contenders[i], list->searched, &(*candidates)->list[i],
                          error));
    return WHORL_OK;
}

whorl_status whorl_search_query(const whorl_searcher *searcher, const whorl_query *query,
                                const whorl_search_options *options, whorl_candidates **candidates,
                                whorl_error *error)
{
    *candidates = NULL;
    const whorl_search_options settings = options ? *options : (whorl_search_options){0};
    wh_shortlist list;
    int *scores = NULL;
    whorl_status status = wh_draw_shortlist(searcher, query, &settings, &list, error);
    if (status == WHORL_OK)
        status = wh_score_list(searcher, &list, query, 1, &settings, &scores, error);
    if (status == WHORL_OK) {
        rank_fingers(&list, scores);
        status = report_best(query, &list, settings.top, candidates, error);
    }
    free(scores);
    free(list.contenders);
    if (status != WHORL_OK) {
        whorl_candidates_free(*candidates);
        *candidates = NULL;
    }
    return status;
}

whorl_status whorl_search(const whorl_searcher *searcher, const whorl_probe *probe,
                          const whorl_search_options *options, whorl_candidates **candidates,
                          whorl_error *error)
{
    return whorl_search_query(searcher, &(whorl_query){.probe = probe}, options, candidates, error);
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
