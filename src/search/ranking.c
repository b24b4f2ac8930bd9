#include "search/ranking.h"

#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/numeric.h"
#include "search/depth.h"
#include "search/merging.h"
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

static whorl_candidates *allocate_candidates(size_t count)
{
    whorl_candidates *made = calloc(1, sizeof *made + count * sizeof(wh_owned_candidate));
    if (made)
        made->count = count;
    return made;
}

static whorl_status report(const whorl_query *query, const wh_shortlist *list, int threads,
                           whorl_candidates **candidates, whorl_error *error)
{
    whorl_candidates *made = allocate_candidates(list->count);
    if (!made)
        return wh_fail_memory(error);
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

/* One search, and what it must free however it ends. */
typedef struct ranking {
    const whorl_searcher *searcher;
    const whorl_query *query;
    const whorl_search_options *options;
    wh_shortlist first, further;
    int *first_scores, *further_scores;
} ranking;

static whorl_status judge_first(const ranking *work, bool *decisive, whorl_error *error)
{
    int best = 0;
    for (size_t i = 0; i < work->first.count; i++)
        best = wh_max(best, work->first_scores[i]);
    *decisive = wh_is_decisive(best, work->first.searched);
    return wh_cluster_any(work->searcher->cluster, decisive, error);
}

static whorl_status score_rounds(ranking *work, uint16_t *screened, whorl_error *error)
{
    const whorl_search_options *options = work->options;
    wh_stopwatch watch = wh_stopwatch_start(options);
    WH_TRY(wh_cut_shortlist(work->searcher, work->query, screened, options, &work->first, error));
    wh_stopwatch_lap(&watch, WHORL_STAGE_CUT);
    WH_TRY(wh_score_list(work->searcher, &work->first, work->query, 1, options, &work->first_scores,
                         error));
    wh_stopwatch_lap(&watch, WHORL_STAGE_MATCH);

    const size_t count = wh_depth_for(work->query->probe, work->first.searched, options).further;
    bool settled = count == 0;
    if (!settled)
        WH_TRY(judge_first(work, &settled, error));
    if (settled)
        return WHORL_OK;
    WH_TRY(wh_cut_further(work->searcher, &work->first, screened, count, options->threads,
                          &work->further, error));
    wh_stopwatch_lap(&watch, WHORL_STAGE_CUT);
    WH_TRY(wh_score_list(work->searcher, &work->further, work->query, 1, options,
                         &work->further_scores, error));
    wh_stopwatch_lap(&watch, WHORL_STAGE_MATCH);
    return WHORL_OK;
}

/* Leaves the leaders of both rounds on the first list. */
static whorl_status rank_rounds(ranking *work, size_t top, whorl_error *error)
{
    wh_shortlist *first = &work->first;
    wh_shortlist *further = &work->further;
    rank_fingers(first, work->first_scores, top);
    if (further->count == 0)
        return WHORL_OK;
    rank_fingers(further, work->further_scores, top);
    wh_contender *both = realloc(first->contenders, (first->count + further->count) * sizeof *both);
    if (!both)
        return wh_fail_memory(error);
    first->contenders = both;
    memcpy(first->contenders + first->count, further->contenders,
           further->count * sizeof(wh_contender));
    first->count = keep_best_fingers(first->contenders, first->count + further->count, top);
    return WHORL_OK;
}

/* Replaces this share's candidates with the best of all. */
static whorl_status merge_shares(const whorl_cluster *cluster, const wh_shortlist *list, size_t top,
                                 whorl_candidates **candidates, whorl_error *error)
{
    wh_writer own = {0};
    for (size_t i = 0; i < list->count; i++) {
        wh_writer row = {0};
        wh_write_candidate(&row, &(*candidates)->list[i].candidate);
        wh_write_row(&own, list->contenders[i].score, list->contenders[i].print.id, &row);
    }
    whorl_candidates_free(*candidates);
    wh_merged merged;
    whorl_status status = wh_merge_rows(cluster, &own, top, &merged, error);
    *candidates = allocate_candidates(merged.count);
    if (status == WHORL_OK && !*candidates)
        status = wh_fail_memory(error);
    for (size_t i = 0; i < merged.count && status == WHORL_OK; i++)
        status = wh_read_candidate(&merged.rows[i].rest, &(*candidates)->list[i], error);
    wh_merged_free(&merged);
    if (status != WHORL_OK) {
        whorl_candidates_free(*candidates);
        *candidates = NULL;
    }
    return status;
}

static whorl_status report_leaders(ranking *work, whorl_candidates **candidates, whorl_error *error)
{
    const whorl_cluster *cluster = work->searcher->cluster;
    const size_t top = wh_top_of(work->options);
    WH_TRY(rank_rounds(work, top, error));
    if (cluster)
        WH_TRY(wh_drop_outscored(cluster, &work->first, top, error));
    WH_TRY(report(work->query, &work->first, work->options->threads, candidates, error));
    return cluster ? merge_shares(cluster, &work->first, top, candidates, error) : WHORL_OK;
}

whorl_status wh_rank_screened(const whorl_searcher *searcher, const whorl_query *query,
                              uint16_t *screened, const whorl_search_options *options,
                              whorl_candidates **candidates, whorl_error *error)
{
    ranking work = {.searcher = searcher, .query = query, .options = options};
    whorl_status status = score_rounds(&work, screened, error);
    wh_stopwatch watch = wh_stopwatch_start(options);
    if (status == WHORL_OK)
        status = report_leaders(&work, candidates, error);
    free(work.first_scores);
    free(work.further_scores);
    free(work.first.contenders);
    free(work.further.contenders);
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
