#include "search/batch.h"

#include <stdatomic.h>

#include "base/cpu.h"
#include "base/numeric.h"
#include "base/thread.h"

enum {
    /* One at the card's screen, one at its matcher, and one on the host. More gain nothing. */
    MAX_WORKERS = 3,
};

typedef struct queue {
    const wh_batch *work;
    whorl_search_options options; /* with one worker's share of the cores */
    atomic_size_t taken, done;
    atomic_bool stopped;
} queue;

typedef struct worker {
    queue *shared;
    const whorl_progress *progress; /* only the caller's own thread reports */
    wh_thread thread;
    whorl_error outcome;
} worker;

static whorl_status drain_queue(queue *shared, const whorl_progress *progress, whorl_error *error)
{
    const wh_batch *work = shared->work;
    for (size_t i; !shared->stopped && (i = shared->taken++) < work->count;) {
        WH_TRY(whorl_search_query(work->searcher, &work->queries[i], &shared->options,
                                  &work->lists[i], error));
        const size_t done = ++shared->done;
        if (done < work->count)
            WH_TRY(wh_report(progress, done, work->count, error));
    }
    return WHORL_OK;
}

static void *run_worker(void *argument)
{
    worker *self = argument;
    self->outcome.status = drain_queue(self->shared, self->progress, &self->outcome);
    if (self->outcome.status != WHORL_OK)
        self->shared->stopped = true;
    return NULL;
}

/* An exhaustive search keeps the card busy by itself, if it has all the cores to feed it. */
static int worker_count(const wh_batch *work, int cores)
{
    const int most = work->options.exhaustive ? 1 : wh_min(MAX_WORKERS, cores);
    return (int)wh_min_size((size_t)most, work->count);
}

whorl_status wh_search_by_turns(const wh_batch *work, whorl_error *error)
{
    if (work->count == 0)
        return WHORL_OK;
    const int cores = wh_thread_count(work->options.threads);
    const int wanted = worker_count(work, cores);
    queue shared = {.work = work, .options = work->options};
    shared.options.threads = cores / wanted;

    worker workers[MAX_WORKERS] = {{.shared = &shared, .progress = &work->progress}};
    int count = 1;
    for (; count < wanted; count++) {
        workers[count].shared = &shared;
        if (!wh_thread_start(&workers[count].thread, run_worker, &workers[count]))
            break;
    }
    run_worker(&workers[0]);
    for (int i = 1; i < count; i++)
        wh_thread_join(workers[i].thread);
    for (int i = 0; i < count; i++)
        WH_TRY(wh_pass_on(&workers[i].outcome, error));
    return wh_report(&work->progress, work->count, work->count, error);
}
