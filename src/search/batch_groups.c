#include "search/batch.h"

#include "base/cpu.h"
#include "base/numeric.h"
#include "base/thread.h"
#include "search/ranking.h"
#include "search/screening.h"

enum {
    /* Above this the shares' lists are long enough to be even, and too long to hold many of. */
    MAX_SHARE_IN_STEP = 1000000,
};

/* Queries that are screened in one pass. */
typedef struct group {
    const wh_batch *work;
    size_t from, count;
    uint16_t *scores[WH_MAX_SCREENED];
    whorl_error outcome;
} group;

/* At each exchange a cluster waits for its slowest member. Over several queries the shares' short
 * lists even out, and stints are long. This goes only by what all members agree on. */
static size_t queries_in_step(const wh_batch *work)
{
    const whorl_searcher *searcher = work->searcher;
    const bool uneven =
        searcher->cluster && !work->options.exhaustive &&
        searcher->total_prints / (size_t)searcher->cluster->size <= MAX_SHARE_IN_STEP;
    return uneven ? WH_MAX_SCREENED : 1;
}

/* Streaming gains from a shared pass; otherwise the pipeline is best kept short. */
static group group_at(const wh_batch *work, size_t from)
{
    const size_t most =
        work->searcher->backend.streamed_bytes ? WH_MAX_SCREENED : queries_in_step(work);
    return (group){.work = work, .from = from, .count = wh_min_size(most, work->count - from)};
}

static void *screen_group(void *argument)
{
    group *next = argument;
    const wh_batch *work = next->work;
    if (next->count > 0)
        next->outcome.status =
            wh_screen_queries(work->searcher, work->queries + next->from, next->count,
                              &work->options, next->scores, &next->outcome);
    return NULL;
}

/* A team that fills the cores spins on them, and then waits for the member whose core the screening
 * thread took. */
static int ranking_threads(const wh_batch *work)
{
    const int cores = wh_thread_count(work->options.threads);
    return work->searcher->on_gpu ? wh_max(cores - 1, 1) : cores;
}

static whorl_status rank_group(const group *screened, whorl_error *error)
{
    const wh_batch *work = screened->work;
    WH_TRY(wh_pass_on(&screened->outcome, error));
    whorl_search_options options = work->options;
    options.threads = ranking_threads(work);
    for (size_t i = 0, count; i < screened->count; i += count) {
        const size_t number = screened->from + i;
        count = wh_min_size(queries_in_step(work), screened->count - i);
        WH_TRY(wh_rank_screened(work->searcher, &work->queries[number], count, &screened->scores[i],
                                &options, &work->lists[number], error));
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
whorl_status wh_search_in_groups(const wh_batch *work, whorl_error *error)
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
