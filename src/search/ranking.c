#include "search/ranking.h"

#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/numeric.h"
#include "search/depth.h"
#include "search/merging.h"
#include "search/screening.h"
#include "search/stints.h"
#include "search/stopwatch.h"

enum {
    MIN_PRINTS_PER_SORT = 64
};

struct whorl_candidates {
    size_t count, searched;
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

/* One search, and what it must free however it ends. */
typedef struct ranking {
    const whorl_searcher *searcher;
    const whorl_query *query;
    const whorl_search_options *options;
    uint16_t *screened;
    wh_shortlist first, further;
    int *first_scores, *further_scores;
    whorl_candidates *candidates;
} ranking;

static whorl_status cut_first(ranking *work, whorl_error *error)
{
    return wh_cut_shortlist(work->searcher, work->query, work->screened, work->options,
                            &work->first, error);
}

/* A card needs its list whole, so a cluster works in stints only if no member has one. */
static whorl_status score_round(const ranking *work, const wh_assignment *round, size_t count,
                                whorl_error *error)
{
    const whorl_searcher *searcher = work->searcher;
    bool has_card = searcher->on_gpu;
    WH_TRY(wh_cluster_any(searcher->cluster, &has_card, error));
    if (searcher->cluster && searcher->cluster->size > 1 && !has_card)
        return wh_score_in_stints(searcher->cluster, round, count, work->options, error);
    for (const wh_assignment *each = round; each < round + count; each++)
        if (each->list->count > 0)
            WH_TRY(wh_score_list(searcher, each->list, each->query, 1, work->options, each->scores,
                                 error));
    return WHORL_OK;
}

static whorl_status score_first(ranking *works, size_t count, whorl_error *error)
{
    wh_assignment round[WH_MAX_SCREENED];
    for (size_t i = 0; i < count; i++)
        round[i] = (wh_assignment){works[i].query, &works[i].first, &works[i].first_scores};
    return score_round(works, round, count, error);
}

static whorl_status judge_first(const ranking *work, bool *decisive, whorl_error *error)
{
    int best = 0;
    for (size_t i = 0; i < work->first.count; i++)
        best = wh_max(best, work->first_scores[i]);
    *decisive = wh_is_decisive(best, work->first.searched);
    return wh_cluster_any(work->searcher->cluster, decisive, error);
}

/* The list stays empty if the first round has settled the search. */
static whorl_status cut_further(ranking *work, whorl_error *error)
{
    const whorl_search_options *options = work->options;
    const size_t count = wh_depth_for(work->query->probe, work->first.searched, options).further;
    bool settled = count == 0;
    if (!settled)
        WH_TRY(judge_first(work, &settled, error));
    if (settled)
        return WHORL_OK;
    return wh_cut_further(work->searcher, &work->first, work->screened, count, options->threads,
                          &work->further, error);
}

static whorl_status score_further(ranking *works, size_t count, whorl_error *error)
{
    wh_assignment round[WH_MAX_SCREENED];
    for (size_t i = 0; i < count; i++)
        round[i] = (wh_assignment){works[i].query, &works[i].further, &works[i].further_scores};
    return score_round(works, round, count, error);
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

static whorl_status choose_leaders(ranking *work, whorl_error *error)
{
    const whorl_cluster *cluster = work->searcher->cluster;
    const size_t top = wh_top_of(work->options);
    WH_TRY(rank_rounds(work, top, error));
    return cluster ? wh_drop_outscored(cluster, &work->first, top, error) : WHORL_OK;
}

static whorl_status explain_leaders(ranking *work, whorl_error *error)
{
    const wh_shortlist *list = &work->first;
    work->candidates = allocate_candidates(list->count);
    if (!work->candidates)
        return wh_fail_memory(error);
    whorl_error failure = {WHORL_OK, ""};
#pragma omp parallel for schedule(dynamic) num_threads(wh_thread_count(work->options->threads))
    for (size_t i = 0; i < list->count; i++) {
        whorl_error cause;
        if (wh_explain(work->query, &list->contenders[i], list->searched,
                       &work->candidates->list[i], &cause) != WHORL_OK) {
#pragma omp critical
            failure = cause;
        }
    }
    return wh_pass_on(&failure, error);
}

/* Replaces this share's candidates with the best of all. */
static whorl_status merge_shares(ranking *work, whorl_error *error)
{
    const whorl_cluster *cluster = work->searcher->cluster;
    if (!cluster)
        return WHORL_OK;
    wh_writer own = {0};
    for (size_t i = 0; i < work->first.count; i++) {
        const wh_contender *leader = &work->first.contenders[i];
        wh_writer row = {0};
        wh_write_candidate(&row, &work->candidates->list[i].candidate);
        wh_write_row(&own, leader->score, leader->print.id, &row);
    }
    whorl_candidates_free(work->candidates);
    wh_merged merged;
    whorl_status status = wh_merge_rows(cluster, &own, wh_top_of(work->options), &merged, error);
    work->candidates = allocate_candidates(merged.count);
    if (status == WHORL_OK && !work->candidates)
        status = wh_fail_memory(error);
    for (size_t i = 0; i < merged.count && status == WHORL_OK; i++)
        status = wh_read_candidate(&merged.rows[i].rest, &work->candidates->list[i], error);
    wh_merged_free(&merged);
    return status;
}

/* A step is taken by each search in turn, or by all at once. */
typedef struct step {
    whorl_status (*each)(ranking *work, whorl_error *error);
    whorl_status (*all)(ranking *works, size_t count, whorl_error *error);
    whorl_search_stage stage;
} step;

static const step STEPS[] = {
    {.each = cut_first, .stage = WHORL_STAGE_CUT},
    {.all = score_first, .stage = WHORL_STAGE_MATCH},
    {.each = cut_further, .stage = WHORL_STAGE_CUT},
    {.all = score_further, .stage = WHORL_STAGE_MATCH},
    {.each = choose_leaders, .stage = WHORL_STAGE_REPORT},
    {.each = explain_leaders, .stage = WHORL_STAGE_REPORT},
    {.each = merge_shares, .stage = WHORL_STAGE_REPORT},
};

static whorl_status take_steps(ranking *works, size_t count, wh_stopwatch *watch,
                               whorl_error *error)
{
    for (const step *next = STEPS; next < STEPS + WH_COUNT(STEPS); next++) {
        if (next->all)
            WH_TRY(next->all(works, count, error));
        for (size_t i = 0; next->each && i < count; i++)
            WH_TRY(next->each(&works[i], error));
        wh_stopwatch_lap(watch, next->stage);
    }
    return WHORL_OK;
}

static void release(ranking *work)
{
    free(work->first_scores);
    free(work->further_scores);
    free(work->first.contenders);
    free(work->further.contenders);
}

whorl_status wh_rank_screened(const whorl_searcher *searcher, const whorl_query *queries,
                              size_t count, uint16_t *const *screened,
                              const whorl_search_options *options, whorl_candidates **lists,
                              whorl_error *error)
{
    ranking works[WH_MAX_SCREENED];
    for (size_t i = 0; i < count; i++)
        works[i] = (ranking){.searcher = searcher,
                             .query = &queries[i],
                             .options = options,
                             .screened = screened[i]};
    wh_stopwatch watch = wh_stopwatch_start(options);
    const whorl_status status = take_steps(works, count, &watch, error);
    for (size_t i = 0; i < count; i++) {
        lists[i] = status == WHORL_OK ? works[i].candidates : NULL;
        if (status == WHORL_OK)
            lists[i]->searched = works[i].first.searched;
        else
            whorl_candidates_free(works[i].candidates);
        release(&works[i]);
    }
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

size_t whorl_candidates_searched(const whorl_candidates *candidates)
{
    return candidates->searched;
}

const whorl_candidate *whorl_candidates_at(const whorl_candidates *candidates, size_t number)
{
    return number < candidates->count ? &candidates->list[number].candidate : NULL;
}
