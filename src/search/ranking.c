#include "search/ranking.h"

#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "os/parallel.h"
#include "search/distributed/merging.h"
#include "search/shortlist_size.h"
#include "search/stopwatch.h"

enum {
    MIN_PRINTS_PER_SORT = 64
};

struct whorl_candidates {
    size_t count, searched;
    wh_owned_candidate list[];
};

static int compare_fingers(const wh_shortlist_entry *a, const wh_shortlist_entry *b)
{
    const int by_id = strcmp(a->print.id, b->print.id);
    return by_id != 0 ? by_id : a->print.position - b->print.position;
}

static int compare_within_fingers(const void *first, const void *second)
{
    const int by_finger = compare_fingers(first, second);
    return by_finger != 0 ? by_finger : wh_compare_entries(first, second);
}

/* Leaves the best print of each of the best `top` fingers, in order. Returns how many. */
static size_t keep_best_fingers(wh_shortlist_entry *entries, size_t count, size_t top)
{
    qsort(entries, count, sizeof *entries, compare_within_fingers);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || compare_fingers(&entries[kept - 1], &entries[i]) != 0)
            entries[kept++] = entries[i];
    qsort(entries, kept, sizeof *entries, wh_compare_entries);
    return wh_min_size(kept, top);
}

/* The leaders collect at the front of the list. Once there are `top` of them, a print must beat the
 * last one to be sorted at all, and few do. */
static void rank_fingers(wh_shortlist *list, const int *scores, size_t top)
{
    wh_shortlist_entry *entries = list->entries;
    const wh_shortlist_entry *last = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (last && scores[i] < last->score)
            continue;
        entries[i].score = scores[i];
        if (last && wh_compare_entries(&entries[i], last) > 0)
            continue;
        entries[kept++] = entries[i];
        if (kept / 2 >= top && kept >= MIN_PRINTS_PER_SORT) {
            kept = keep_best_fingers(entries, kept, top);
            last = kept == top ? &entries[top - 1] : NULL;
        }
    }
    list->count = keep_best_fingers(entries, kept, top);
}

static whorl_candidates *allocate_candidates(size_t count, size_t searched)
{
    whorl_candidates *made = calloc(1, sizeof *made + count * sizeof(wh_owned_candidate));
    if (made)
        *made = (whorl_candidates){count, searched};
    return made;
}

/* A search taking one step. */
typedef struct step {
    const whorl_searcher *searcher;
    const whorl_search_options *options;
    double deadline;
    bool shortlist_only;
    wh_ranking *search;
    bool unfinished;
} step;

static whorl_status score_round(step *work, wh_search_round *round, whorl_error *error)
{
    WH_TRY(wh_score_list(work->searcher, &round->list, work->search->query, work->options,
                         work->deadline, &round->scoring, error));
    work->unfinished = !round->scoring.done;
    return WHORL_OK;
}

static whorl_status cut_further_once(const step *work, whorl_error *error)
{
    wh_ranking *search = work->search;
    if (search->further.list.entries || !wh_has_further(&search->first.list))
        return WHORL_OK;
    return wh_cut_further(work->searcher, search->query, &search->first.list, search->screened,
                          work->options->threads, &search->further.list, error);
}

static whorl_status cut_first(step *work, whorl_error *error)
{
    wh_ranking *search = work->search;
    WH_TRY(wh_cut_shortlist(work->searcher, search->query, search->screened, work->options,
                            &search->first.list, error));
    return work->shortlist_only ? cut_further_once(work, error) : WHORL_OK;
}

/* The screen's scores do not outlast a pause, so the second list is then cut in case. */
static whorl_status score_first(step *work, whorl_error *error)
{
    WH_TRY(score_round(work, &work->search->first, error));
    return work->unfinished ? cut_further_once(work, error) : WHORL_OK;
}

/* The list is left empty if the first round has settled the search. */
static whorl_status cut_further(step *work, whorl_error *error)
{
    if (!wh_has_further(&work->search->first.list))
        return WHORL_OK;
    const wh_search_round *first = &work->search->first;
    int best = 0;
    for (size_t i = 0; i < first->list.count; i++)
        best = wh_max(best, first->scoring.scores[i]);
    size_t decisive_shards = wh_is_decisive(best, first->list.searched);
    WH_TRY(wh_allreduce_count(work->searcher->cluster, &decisive_shards, error));
    if (decisive_shards == 0)
        return cut_further_once(work, error);
    work->search->further.list.count = 0;
    return WHORL_OK;
}

static whorl_status score_further(step *work, whorl_error *error)
{
    return score_round(work, &work->search->further, error);
}

/* Leaves the leaders of both rounds on the first list. */
static whorl_status rank_rounds(wh_ranking *search, size_t top, whorl_error *error)
{
    wh_shortlist *first = &search->first.list;
    wh_shortlist *further = &search->further.list;
    rank_fingers(first, search->first.scoring.scores, top);
    if (further->count == 0)
        return WHORL_OK;
    rank_fingers(further, search->further.scoring.scores, top);
    wh_shortlist_entry *both =
        realloc(first->entries, (first->count + further->count) * sizeof *both);
    if (!both)
        return wh_fail_memory(error);
    first->entries = both;
    memcpy(first->entries + first->count, further->entries,
           further->count * sizeof(wh_shortlist_entry));
    first->count = keep_best_fingers(first->entries, first->count + further->count, top);
    return WHORL_OK;
}

static whorl_status choose_leaders(step *work, whorl_error *error)
{
    wh_ranking *search = work->search;
    const whorl_cluster *cluster = work->searcher->cluster;
    const size_t top = wh_top_of(work->options);
    WH_TRY(rank_rounds(search, top, error));
    if (cluster)
        WH_TRY(wh_drop_outscored(cluster, &search->first.list, top, error));
    search->candidates = allocate_candidates(search->first.list.count, search->first.list.searched);
    return search->candidates ? WHORL_OK : wh_fail_memory(error);
}

static whorl_status make_candidate(void *user, size_t number, whorl_error *error)
{
    const wh_ranking *search = user;
    const wh_shortlist *list = &search->first.list;
    return wh_make_candidate(search->query, &list->entries[number], list->searched,
                             &search->candidates->list[number], error);
}

static whorl_status make_candidates(step *work, whorl_error *error)
{
    wh_ranking *search = work->search;
    WH_TRY(wh_parallel_for_until(work->deadline, &search->candidates_made, search->first.list.count,
                                 work->options->threads, make_candidate, search, error));
    work->unfinished = search->candidates_made < search->first.list.count;
    return WHORL_OK;
}

/* Replaces this shard's candidates with the best of all. */
static whorl_status merge_shards(step *work, whorl_error *error)
{
    const whorl_cluster *cluster = work->searcher->cluster;
    if (!cluster)
        return WHORL_OK;
    wh_ranking *search = work->search;
    wh_writer own = {0};
    for (size_t i = 0; i < search->first.list.count; i++) {
        const wh_shortlist_entry *leader = &search->first.list.entries[i];
        wh_writer row = {0};
        wh_write_candidate(&row, &search->candidates->list[i].candidate);
        wh_write_row(&own, leader->score, leader->print.id, &row);
    }
    whorl_candidates_free(search->candidates);
    wh_merged merged;
    whorl_status status = wh_merge_rows(cluster, &own, wh_top_of(work->options), &merged, error);
    search->candidates = allocate_candidates(merged.count, search->first.list.searched);
    if (status == WHORL_OK && !search->candidates)
        status = wh_fail_memory(error);
    for (size_t i = 0; i < merged.count && status == WHORL_OK; i++)
        status = wh_read_candidate(&merged.rows[i].rest, &search->candidates->list[i], error);
    wh_merged_free(&merged);
    return status;
}

static const struct {
    whorl_status (*take)(step *work, whorl_error *error);
    whorl_search_stage stage;
} STEPS[] = {
    {cut_first, WHORL_STAGE_CUT},         {score_first, WHORL_STAGE_MATCH},
    {cut_further, WHORL_STAGE_CUT},       {score_further, WHORL_STAGE_MATCH},
    {choose_leaders, WHORL_STAGE_REPORT}, {make_candidates, WHORL_STAGE_REPORT},
    {merge_shards, WHORL_STAGE_REPORT},
};

static void release_lists(wh_ranking *search)
{
    wh_search_round *const rounds[] = {&search->first, &search->further};
    for (size_t i = 0; i < WH_COUNT(rounds); i++) {
        wh_scoring_release(&rounds[i]->scoring);
        free(rounds[i]->list.entries);
        *rounds[i] = (wh_search_round){0};
    }
}

whorl_status wh_rank(const whorl_searcher *searcher, wh_ranking *searches, size_t count,
                     const whorl_search_options *options, wh_rank_limits limits, whorl_error *error)
{
    const double deadline = limits.seconds > 0 ? wh_steady_seconds() + limits.seconds : 0;
    wh_stopwatch watch = wh_stopwatch_start(options);
    for (size_t number = 0; number < (limits.shortlist_only ? 1 : WH_COUNT(STEPS)); number++) {
        for (wh_ranking *search = searches; search < searches + count; search++) {
            if (search->steps_taken != number)
                continue;
            step work = {searcher, options, deadline, limits.shortlist_only, search, false};
            WH_TRY(STEPS[number].take(&work, error));
            search->steps_taken += !work.unfinished;
            if (wh_ranking_is_done(search))
                release_lists(search);
        }
        wh_stopwatch_lap(&watch, STEPS[number].stage);
    }
    return WHORL_OK;
}

bool wh_ranking_is_done(const wh_ranking *search)
{
    return search->steps_taken == WH_COUNT(STEPS);
}

whorl_candidates *wh_ranking_end(wh_ranking *search)
{
    release_lists(search);
    if (wh_ranking_is_done(search))
        return search->candidates;
    whorl_candidates_free(search->candidates);
    return NULL;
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
