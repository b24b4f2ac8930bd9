/* Searching for queries one by one, side by side on the cores, or in groups: as a pipeline with the
 * card, and in step across a cluster. */

#include "base/cpu.h"
#include "base/numeric.h"
#include "base/thread.h"
#include "search/ranking.h"
#include "search/screening.h"

enum {
    /* Up to here one search is too short to keep every core busy. */
    MAX_PRINTS_SIDE_BY_SIDE = 100000,
    QUERIES_PER_THREAD = 4, /* between two reports of progress */
    /* Above this the shares' lists are long enough to be even, and too long to hold many of. */
    MAX_SHARE_IN_STEP = 1000000,
};

whorl_status whorl_search_query(const whorl_searcher *searcher, const whorl_query *query,
                                const whorl_search_options *options, whorl_candidates **candidates,
                                whorl_error *error)
{
    *candidates = NULL;
    const whorl_search_options settings = options ? *options : (whorl_search_options){0};
    uint16_t *screened;
    whorl_status status = wh_screen_queries(searcher, query, 1, &settings, &screened, error);
    if (status == WHORL_OK)
        status = wh_rank_screened(searcher, query, 1, &screened, &settings, candidates, error);
    wh_searcher_return_scores(searcher, screened);
    return status;
}

whorl_status whorl_search(const whorl_searcher *searcher, const whorl_probe *probe,
                          const whorl_search_options *options, whorl_candidates **candidates,
                          whorl_error *error)
{
    return whorl_search_query(searcher, &(whorl_query){.probe = probe}, options, candidates, error);
}

typedef struct batch {
    const whorl_searcher *searcher;
    const whorl_query *queries;
    size_t count;
    whorl_search_options options; /* for each search, so without the progress */
    whorl_progress progress;
    whorl_candidates **lists;
} batch;

static whorl_status search_side_by_side(const batch *work, size_t from, size_t to,
                                        whorl_error *error)
{
    whorl_search_options alone = work->options;
    alone.threads = 1;
    whorl_error failure = {WHORL_OK, ""};
#pragma omp parallel for schedule(dynamic) num_threads(wh_thread_count(work->options.threads))
    for (size_t i = from; i < to; i++) {
        whorl_error cause;
        if (whorl_search_query(work->searcher, &work->queries[i], &alone, &work->lists[i],
                               &cause) != WHORL_OK) {
#pragma omp critical
            failure = cause;
        }
    }
    return wh_pass_on(&failure, error);
}

static whorl_status search_on_cpu(const batch *work, whorl_error *error)
{
    const int cores = wh_thread_count(work->options.threads);
    const bool small = work->searcher->index->print_count <= MAX_PRINTS_SIDE_BY_SIDE;
    for (size_t from = 0, to; from < work->count; from = to) {
        const bool side_by_side = small && work->count - from >= (size_t)cores;
        to = wh_min_size(from + (side_by_side ? (size_t)cores * QUERIES_PER_THREAD : 1),
                         work->count);
        if (side_by_side)
            WH_TRY(search_side_by_side(work, from, to, error));
        else
            WH_TRY(whorl_search_query(work->searcher, &work->queries[from], &work->options,
                                      &work->lists[from], error));
        WH_TRY(wh_report(&work->progress, to, work->count, error));
    }
    return WHORL_OK;
}

/* Queries that are screened in one pass. */
typedef struct group {
    const batch *work;
    size_t from, count;
    uint16_t *scores[WH_MAX_SCREENED];
    whorl_error outcome;
} group;

/* At each exchange a cluster waits for the member whose share held most of the short list. Over
 * several queries that evens out. This goes only by what all members agree on. */
static size_t queries_in_step(const batch *work)
{
    const whorl_searcher *searcher = work->searcher;
    const bool uneven =
        searcher->cluster && !work->options.exhaustive &&
        searcher->total_prints / (size_t)searcher->cluster->size <= MAX_SHARE_IN_STEP;
    return uneven ? WH_MAX_SCREENED : 1;
}

/* Streaming gains from a shared pass; otherwise the pipeline is best kept short. */
static group group_at(const batch *work, size_t from)
{
    const size_t most =
        work->searcher->backend.streamed_bytes ? WH_MAX_SCREENED : queries_in_step(work);
    return (group){.work = work, .from = from, .count = wh_min_size(most, work->count - from)};
}

static void *screen_group(void *argument)
{
    group *next = argument;
    const batch *work = next->work;
    if (next->count > 0)
        next->outcome.status =
            wh_screen_queries(work->searcher, work->queries + next->from, next->count,
                              &work->options, next->scores, &next->outcome);
    return NULL;
}

static whorl_status rank_group(const group *screened, whorl_error *error)
{
    const batch *work = screened->work;
    WH_TRY(wh_pass_on(&screened->outcome, error));
    for (size_t i = 0, count; i < screened->count; i += count) {
        const size_t number = screened->from + i;
        count = wh_min_size(queries_in_step(work), screened->count - i);
        WH_TRY(wh_rank_screened(work->searcher, &work->queries[number], count, &screened->scores[i],
                                &work->options, &work->lists[number], error));
        WH_TRY(wh_report(&work->progress, number + count, work->count, error));
    }
    return WHORL_OK;
}

static void release_group(const group *used)
{
    for (size_t i = 0; i < used->count; i++)
        wh_searcher_return_scores(used->work->searcher, used->scores[i]);
}

/* With a card, a second thread has it screen the next group while this one ranks the last. */
static whorl_status search_in_groups(const batch *work, whorl_error *error)
{
    whorl_status status = WHORL_OK;
    group current = group_at(work, 0);
    screen_group(&current);
    while (current.count > 0 && status == WHORL_OK) {
        group next = group_at(work, current.from + current.count);
        wh_thread helper;
        const bool overlapped =
            work->searcher->on_gpu && wh_thread_start(&helper, screen_group, &next);
        status = rank_group(&current, error);
        release_group(&current);
        if (overlapped)
            wh_thread_join(helper);
        else if (status == WHORL_OK)
            screen_group(&next);
        current = next;
    }
    release_group(&current);
    return status;
}

whorl_status whorl_search_batch(const whorl_searcher *searcher, const whorl_query *queries,
                                size_t count, const whorl_search_options *options,
                                whorl_candidates **lists, whorl_error *error)
{
    batch work = {.searcher = searcher, .queries = queries, .count = count, .lists = lists};
    if (options)
        work.options = *options;
    work.progress = work.options.progress;
    work.options.progress = (whorl_progress){0};
    for (size_t i = 0; i < count; i++)
        lists[i] = NULL;
    const whorl_status status = searcher->on_gpu || searcher->cluster
                                    ? search_in_groups(&work, error)
                                    : search_on_cpu(&work, error);
    for (size_t i = 0; i < count && status != WHORL_OK; i++) {
        whorl_candidates_free(lists[i]);
        lists[i] = NULL;
    }
    return status;
}
