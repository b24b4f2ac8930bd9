/* Workers take groups of searches from one queue, screen each group in one scan of the index, and
 * rank it. */
#include "search/scheduler.h"

#include <omp.h>
#include <stdatomic.h>

#include "base/cpu.h"
#include "base/numeric.h"
#include "os/thread.h"
#include "search/screening.h"

enum {
    /* Up to here one search is too short to keep every core busy. */
    MAX_PRINTS_FOR_ONE_CORE = 100000,
    /* One at the GPU's screen, one at its matcher, and one on the host. More gain nothing. */
    GPU_WORKERS = 3,
    /* Above this the shards' lists are long enough to be even, and too long to hold many of. */
    MAX_LOCKSTEP_SHARD = 1000000,
};

typedef struct plan {
    size_t count; /* of the searches left, how many it is for */
    int workers;
    int threads;       /* of each worker */
    size_t per_scan;   /* searches that one scan of the index screens */
    size_t lockstep;   /* searches that one call ranks */
    bool screen_ahead; /* a second thread screens the next group while this one is ranked */
} plan;

/* At each exchange a cluster waits for its slowest rank. Over several queries the shards' short
 * lists even out. This goes only by what all ranks agree on. */
static size_t lockstep_searches(const wh_batch *batch)
{
    const whorl_searcher *searcher = batch->searcher;
    const bool uneven =
        searcher->cluster && !batch->options.exhaustive &&
        searcher->total_prints / (size_t)searcher->cluster->size <= MAX_LOCKSTEP_SHARD;
    return uneven ? WH_MAX_SCREENED : 1;
}

static plan choose_plan(const wh_batch *batch, size_t left)
{
    const whorl_searcher *searcher = batch->searcher;
    const int cores = wh_thread_count(batch->options.threads);
    plan chosen = {
        .count = left, .workers = 1, .per_scan = 1, .lockstep = lockstep_searches(batch)};
    if (searcher->cluster || searcher->backend.streamed_bytes) {
        /* Ranks must take the queries in one order, and streamed prints travel once for a scan. */
        chosen.per_scan = searcher->backend.streamed_bytes ? WH_MAX_SCREENED : chosen.lockstep;
        chosen.screen_ahead = searcher->on_gpu && left > chosen.per_scan;
    } else if (searcher->on_gpu) {
        /* An exhaustive search keeps the GPU busy by itself, if it has all the cores to feed it. */
        if (!batch->options.exhaustive)
            chosen.workers = (int)wh_min_size((size_t)wh_min(GPU_WORKERS, cores), left);
    } else if (searcher->index->print_count <= MAX_PRINTS_FOR_ONE_CORE && left >= (size_t)cores) {
        /* A last few would leave most cores idle, and are better searched one by one. */
        const size_t last = left % (size_t)cores;
        chosen.count -= 2 * last <= (size_t)cores ? last : 0;
        chosen.workers = cores;
    }
    chosen.threads = cores / chosen.workers;
    return chosen;
}

typedef struct queue {
    const wh_batch *batch;
    plan plan;
    size_t start, end;
    atomic_size_t groups_taken, done, failures;
    whorl_error failure; /* the first */
} queue;

typedef struct group {
    const queue *from;
    wh_ranking *searches;
    size_t count;
    uint16_t *scores[WH_MAX_SCREENED];
    whorl_error outcome;
} group;

static group take_group(queue *work)
{
    const size_t first = work->start + work->groups_taken++ * work->plan.per_scan;
    if (work->failures > 0 || first >= work->end)
        return (group){.from = work};
    return (group){.from = work,
                   .searches = work->batch->searches + first,
                   .count = wh_min_size(work->plan.per_scan, work->end - first)};
}

static void *screen_group(void *argument)
{
    group *taken = argument;
    const wh_batch *batch = taken->from->batch;
    whorl_search_options options = batch->options;
    options.threads = taken->from->plan.threads;
    whorl_query queries[WH_MAX_SCREENED];
    for (size_t i = 0; i < taken->count; i++)
        queries[i] = *taken->searches[i].query;
    taken->outcome.status = wh_screen_queries(batch->searcher, queries, taken->count, &options,
                                              taken->scores, &taken->outcome);
    return NULL;
}

static whorl_status rank_group(queue *work, const group *screened, const whorl_progress *progress,
                               whorl_error *error)
{
    WH_TRY(wh_error_propagate(&screened->outcome, error));
    const wh_batch *batch = work->batch;
    /* A team that fills the cores spins on them, and then waits for the thread whose core the
     * screening thread took. */
    whorl_search_options options = batch->options;
    options.threads = wh_max(work->plan.threads - work->plan.screen_ahead, 1);
    for (size_t i = 0; i < screened->count; i++)
        screened->searches[i].screened = screened->scores[i];
    for (size_t i = 0, count; i < screened->count; i += count) {
        count = wh_min_size(work->plan.lockstep, screened->count - i);
        WH_TRY(wh_rank(batch->searcher, screened->searches + i, count, &options, batch->limits,
                       error));
        work->done += count;
        const size_t done = work->done;
        if (done < work->end)
            WH_TRY(wh_progress(progress, done, batch->count, error));
    }
    return WHORL_OK;
}

static void work_through(queue *work, const whorl_progress *progress)
{
    group current = take_group(work);
    screen_group(&current);
    while (current.count > 0) {
        group next = work->plan.screen_ahead ? take_group(work) : (group){0};
        wh_thread helper;
        const bool overlapped = next.count > 0 && wh_thread_start(&helper, screen_group, &next);
        whorl_error cause;
        if (work->failures == 0 && rank_group(work, &current, progress, &cause) != WHORL_OK &&
            work->failures++ == 0)
            work->failure = cause;
        for (size_t i = 0; i < current.count; i++)
            wh_searcher_return_scores(work->batch->searcher, current.scores[i]);
        if (overlapped) {
            wh_thread_join(helper);
        } else {
            next = next.count > 0 ? next : take_group(work);
            screen_group(&next);
        }
        current = next;
    }
}

static void *work_unreported(void *work)
{
    work_through(work, NULL);
    return NULL;
}

/* A worker that leads a team needs a thread of its own, since OpenMP does not nest by default. */
static void run_workers(queue *work)
{
    const whorl_progress *progress = &work->batch->progress;
    if (work->plan.workers > 1 && work->plan.threads == 1) {
#pragma omp parallel num_threads(work->plan.workers)
        work_through(work, omp_get_thread_num() == 0 ? progress : NULL);
        return;
    }
    wh_thread others[GPU_WORKERS];
    int started = 0;
    while (started + 1 < work->plan.workers &&
           wh_thread_start(&others[started], work_unreported, work))
        started++;
    work_through(work, progress);
    for (int i = 0; i < started; i++)
        wh_thread_join(others[i]);
}

whorl_status wh_schedule(const wh_batch *batch, whorl_error *error)
{
    for (size_t done = 0; done < batch->count;) {
        const plan chosen = choose_plan(batch, batch->count - done);
        queue work = {batch, chosen, done, done + chosen.count, .done = done};
        run_workers(&work);
        WH_TRY(wh_error_propagate(&work.failure, error));
        done = work.end;
        WH_TRY(wh_progress(&batch->progress, done, batch->count, error));
    }
    return WHORL_OK;
}
