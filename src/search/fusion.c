/* Several prints of one person: score everyone on any short list against all of them, and fuse each
 * person's false-match rates. */
#include "search/fusion.h"

#include <string.h>

#include "base/error.h"
#include "match/fmr.h"
#include "match/matcher.h"
#include "match/score.h"
#include "os/clock.h"
#include "search/distributed/merging.h"
#include "search/fusion_list.h"
#include "search/shortlist_size.h"
#include "search/variants.h"

/* Two probes that match this well show the same skin. A non-mate who resembles one then resembles
 * the other too, so their scores must not be added. */
static const double SAME_SKIN_FMR = 1e-5;

struct whorl_fused_list {
    size_t count, query_count;
    wh_owned_candidate *evidence; /* a row for each person */
    whorl_fused list[];
};

typedef struct ranked_person {
    size_t first, end; /* their prints in the list */
    int score;
} ranked_person;

/* One search, and what it must free however it ends. */
struct wh_fusion {
    const whorl_query *queries;
    size_t query_count;
    size_t skin[WHORL_MAX_TOGETHER]; /* equal for queries that show the same skin */
    bool listed;
    wh_fusion_list gathered;
    wh_scoring scorings[WHORL_MAX_TOGETHER];
    ranked_person *ranking;
    size_t person_count;
};

static void merge_skins(wh_fusion *work, size_t from, size_t into)
{
    for (size_t i = 0; i < work->query_count; i++)
        if (work->skin[i] == from)
            work->skin[i] = into;
}

/* At any rotation, since the queries' own limits refer to an upright print. */
static whorl_status find_twins_of(wh_fusion *work, size_t number, whorl_error *error)
{
    const whorl_query *query = &work->queries[number];
    whorl_status status = WHORL_OK;
    for (size_t variant = 0; variant < wh_variant_count(query) && status == WHORL_OK; variant++) {
        whorl_probe *turning;
        status = whorl_probe_create(wh_variant(query, variant)->features, NULL, &turning, error);
        for (size_t i = 0; i < work->query_count && status == WHORL_OK; i++) {
            int score = 0;
            if (work->skin[i] != work->skin[number])
                status = wh_match_score(turning, work->queries[i].probe->features, &score, error);
            if (wh_fmr_of_score(score) <= SAME_SKIN_FMR)
                merge_skins(work, work->skin[i], work->skin[number]);
        }
        whorl_probe_free(turning);
    }
    return status;
}

static whorl_status group_by_skin(wh_fusion *work, whorl_error *error)
{
    for (size_t i = 0; i < work->query_count; i++)
        work->skin[i] = i;
    for (size_t i = 0; i < work->query_count; i++)
        WH_TRY(find_twins_of(work, i, error));
    return WHORL_OK;
}

static int score_of(const wh_fusion *work, size_t print, size_t query)
{
    return work->scorings[query].scores[print];
}

static int fuse(const wh_fusion *work, const ranked_person *person)
{
    int best[WHORL_MAX_TOGETHER] = {0};
    size_t tries[WHORL_MAX_TOGETHER] = {0};
    for (size_t print = person->first; print < person->end; print++) {
        for (size_t query = 0; query < work->query_count; query++) {
            const size_t skin = work->skin[query];
            best[skin] = wh_max(best[skin], score_of(work, print, query));
            tries[skin] += score_of(work, print, query) != WH_NOT_COMPARED;
        }
    }
    int sum = 0;
    size_t count = 0;
    for (size_t skin = 0; skin < work->query_count; skin++) {
        sum += tries[skin] ? wh_score_best_of(best[skin], tries[skin]) : 0;
        count += tries[skin] > 0;
    }
    return wh_score_jointly(sum, count);
}

/* The prints are in the order of their ids. */
static int compare_people(const void *first, const void *second)
{
    const ranked_person *a = first;
    const ranked_person *b = second;
    return a->score != b->score ? WH_ORDER(b->score, a->score) : WH_ORDER(a->first, b->first);
}

static whorl_status rank_people(wh_fusion *work, whorl_error *error)
{
    const wh_shortlist_entry *prints = work->gathered.prints.entries;
    const size_t count = work->gathered.prints.count;
    work->ranking = calloc(count + 1, sizeof *work->ranking);
    if (!work->ranking)
        return wh_fail_memory(error);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(prints[end].print.id, prints[first].print.id) == 0)
            end++;
        ranked_person *person = &work->ranking[work->person_count++];
        *person = (ranked_person){.first = first, .end = end};
        person->score = fuse(work, person);
    }
    qsort(work->ranking, work->person_count, sizeof *work->ranking, compare_people);
    return WHORL_OK;
}

static whorl_status describe(const wh_fusion *work, const ranked_person *person,
                             wh_owned_candidate *evidence, whorl_fused *fused, whorl_error *error)
{
    const wh_fusion_list *gathered = &work->gathered;
    fused->score = (double)person->score / WH_SCORE_STEPS;
    fused->fmr = wh_false_match_rate(person->score);
    fused->fpir = wh_fmr_of_any(fused->fmr, gathered->prints.searched);
    for (size_t query = 0; query < work->query_count; query++) {
        size_t best = person->first;
        for (size_t print = person->first; print < person->end; print++)
            if (score_of(work, print, query) > score_of(work, best, query))
                best = print;
        if (score_of(work, best, query) == WH_NOT_COMPARED)
            continue;
        WH_TRY(wh_make_candidate(&work->queries[query], &gathered->prints.entries[best],
                                 gathered->prints_searched[query], &evidence[query], error));
        fused->best[query] = &evidence[query].candidate;
        fused->id = evidence[query].id;
    }
    return WHORL_OK;
}

static whorl_status allocate_list(const wh_fusion *work, size_t count, whorl_fused_list **people,
                                  whorl_error *error)
{
    whorl_fused_list *made = *people = calloc(1, sizeof **people + count * sizeof(whorl_fused));
    if (made)
        made->evidence = calloc(count * work->query_count + 1, sizeof *made->evidence);
    if (!made || !made->evidence)
        return wh_fail_memory(error);
    made->count = count;
    made->query_count = work->query_count;
    return WHORL_OK;
}

static whorl_status report_best(const wh_fusion *work, size_t top, whorl_fused_list **people,
                                whorl_error *error)
{
    const size_t count = wh_min_size(top, work->person_count);
    WH_TRY(allocate_list(work, count, people, error));
    whorl_fused_list *made = *people;
    for (size_t i = 0; i < count; i++)
        WH_TRY(describe(work, &work->ranking[i], made->evidence + i * work->query_count,
                        &made->list[i], error));
    return WHORL_OK;
}

/* Replaces this shard's people with the best of all. */
static whorl_status merge_shards(const whorl_cluster *cluster, const wh_fusion *work, size_t top,
                                 whorl_fused_list **people, whorl_error *error)
{
    wh_writer own = {0};
    for (size_t i = 0; i < (*people)->count; i++) {
        wh_writer row = {0};
        wh_write_fused(&row, &(*people)->list[i]);
        wh_write_row(&own, work->ranking[i].score, (*people)->list[i].id, &row);
    }
    whorl_fused_list_free(*people);
    *people = NULL;
    wh_merged merged;
    whorl_status status = wh_merge_rows(cluster, &own, top, &merged, error);
    if (status == WHORL_OK)
        status = allocate_list(work, merged.count, people, error);
    for (size_t i = 0; i < merged.count && status == WHORL_OK; i++)
        status =
            wh_read_fused(&merged.rows[i].rest, work->query_count,
                          (*people)->evidence + i * work->query_count, &(*people)->list[i], error);
    wh_merged_free(&merged);
    return status;
}

whorl_status wh_fusion_create(const whorl_query *queries, size_t count, wh_fusion **fusion,
                              whorl_error *error)
{
    *fusion = NULL;
    if (count == 0 || count > WHORL_MAX_TOGETHER)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "1 to %d prints can be searched together, not %zu", WHORL_MAX_TOGETHER,
                       count);
    *fusion = malloc(sizeof **fusion);
    if (!*fusion)
        return wh_fail_memory(error);
    **fusion = (wh_fusion){.queries = queries, .query_count = count};
    return group_by_skin(*fusion, error);
}

void wh_fusion_free(wh_fusion *fusion)
{
    if (!fusion)
        return;
    free(fusion->gathered.prints.entries);
    for (size_t i = 0; i < fusion->query_count; i++)
        wh_scoring_release(&fusion->scorings[i]);
    free(fusion->ranking);
    free(fusion);
}

whorl_status wh_fusion_run(const whorl_searcher *searcher, wh_fusion *fusion,
                           const whorl_search_options *options, double seconds,
                           whorl_fused_list **people, whorl_error *error)
{
    const double deadline = seconds > 0 ? wh_steady_seconds() + seconds : 0;
    if (!fusion->listed)
        WH_TRY(wh_draw_fusion_list(searcher, fusion->queries, fusion->query_count, options,
                                   &fusion->gathered, error));
    fusion->listed = true;
    for (size_t i = 0; i < fusion->query_count; i++) {
        wh_scoring *scoring = &fusion->scorings[i];
        if (!scoring->done)
            WH_TRY(wh_score_list(searcher, &fusion->gathered.prints, &fusion->queries[i], options,
                                 deadline, scoring, error));
        if (!scoring->done)
            return WHORL_OK;
    }
    WH_TRY(rank_people(fusion, error));
    const size_t top = wh_top_of(options);
    WH_TRY(report_best(fusion, top, people, error));
    return searcher->cluster ? merge_shards(searcher->cluster, fusion, top, people, error)
                             : WHORL_OK;
}

void wh_fusion_progress(const wh_fusion *fusion, size_t *done, size_t *total)
{
    *done = 0;
    *total = fusion->query_count * fusion->gathered.prints.count;
    for (size_t i = 0; i < fusion->query_count; i++)
        *done += fusion->scorings[i].reached;
}

whorl_status whorl_search_together(const whorl_searcher *searcher, const whorl_query *queries,
                                   size_t query_count, const whorl_search_options *options,
                                   whorl_fused_list **people, whorl_error *error)
{
    *people = NULL;
    wh_fusion *fusion;
    whorl_status status = wh_fusion_create(queries, query_count, &fusion, error);
    if (status == WHORL_OK)
        status = wh_fusion_run(searcher, fusion, options ? options : &(whorl_search_options){0}, 0,
                               people, error);
    wh_fusion_free(fusion);
    if (status != WHORL_OK) {
        whorl_fused_list_free(*people);
        *people = NULL;
    }
    return status;
}

void whorl_fused_list_free(whorl_fused_list *people)
{
    if (!people)
        return;
    for (size_t i = 0; i < people->count * people->query_count; i++)
        wh_candidate_release(&people->evidence[i]);
    free(people->evidence);
    free(people);
}

size_t whorl_fused_list_count(const whorl_fused_list *people)
{
    return people->count;
}

const whorl_fused *whorl_fused_list_at(const whorl_fused_list *people, size_t number)
{
    return number < people->count ? &people->list[number] : NULL;
}
