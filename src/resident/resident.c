/* Callers queue up, and one thread serves them in batches. It alone touches the keeper, so nothing
 * changes under a search, and there is one team of OpenMP threads however many callers there are.
 */
#include "whorl/resident.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/cpu.h"
#include "base/error.h"
#include "base/numeric.h"
#include "resident/keeper.h"

enum {
    /* A batch is answered when its last search ends, so it is no longer than pays. */
    MAX_BATCH = 64,
    MIN_FULL_BATCH = 16,
    IDLE_SECONDS = 1,
};

/* It lives on its caller's stack. */
typedef struct request {
    const whorl_query *query; /* NULL only to catch up */
    whorl_search_options options;
    struct request *next;
    bool answered;
    whorl_candidates *candidates;
    size_t prints;
    whorl_error outcome;
} request;

struct whorl_resident {
    wh_keeper *keeper;
    int threads;
    bool serving;
    pthread_t server;
    pthread_mutex_t lock; /* over all that follows */
    pthread_cond_t asked, answered;
    request *waiting; /* oldest first */
    bool closing;
    whorl_resident_info info;
};

typedef struct batch {
    request *requests[MAX_BATCH];
    size_t count;
} batch;

static bool may_share_batch(const request *first, const request *second)
{
    const whorl_search_options *a = &first->options;
    const whorl_search_options *b = &second->options;
    if (!first->query != !second->query || a->top != b->top || a->exhaustive != b->exhaustive ||
        a->position_count != b->position_count || !a->collection != !b->collection)
        return false;
    for (size_t i = 0; i < a->position_count; i++)
        if (a->positions[i] != b->positions[i])
            return false;
    return !a->collection || strcmp(a->collection, b->collection) == 0;
}

/* Under the lock. The oldest request always goes, so none starves. */
static batch take_batch(whorl_resident *resident)
{
    const int two_each = 2 * wh_thread_count(resident->threads);
    const size_t most = (size_t)wh_min(wh_max(two_each, MIN_FULL_BATCH), MAX_BATCH);
    batch taken = {0};
    for (request **link = &resident->waiting; *link && taken.count < most;) {
        if (taken.count == 0 || may_share_batch(taken.requests[0], *link)) {
            taken.requests[taken.count++] = *link;
            *link = (*link)->next;
        } else {
            link = &(*link)->next;
        }
    }
    return taken;
}

static whorl_status catch_up(whorl_resident *resident, const whorl_searcher **searcher,
                             whorl_error *error)
{
    WH_TRY(wh_keeper_catch_up(resident->keeper, searcher, error));
    whorl_resident_info *info = &resident->info;
    pthread_mutex_lock(&resident->lock);
    info->prints = whorl_searcher_print_count(*searcher);
    info->loads = wh_keeper_loads(resident->keeper);
    snprintf(info->device, sizeof info->device, "%s", whorl_searcher_device_name(*searcher));
    pthread_mutex_unlock(&resident->lock);
    return WHORL_OK;
}

/* Catching up comes after taking the batch, so it covers what was committed before any request. */
static whorl_status run_batch(whorl_resident *resident, const batch *work, whorl_candidates **lists,
                              whorl_error *error)
{
    const whorl_searcher *searcher;
    WH_TRY(catch_up(resident, &searcher, error));
    if (work->count == 0 || !work->requests[0]->query)
        return WHORL_OK;
    whorl_query queries[MAX_BATCH];
    for (size_t i = 0; i < work->count; i++)
        queries[i] = *work->requests[i]->query;
    return whorl_search_batch(searcher, queries, work->count, &work->requests[0]->options, lists,
                              error);
}

/* Under the lock. */
static void answer(whorl_resident *resident, const batch *work, whorl_candidates *const *lists,
                   const whorl_error *outcome)
{
    for (size_t i = 0; i < work->count; i++) {
        request *each = work->requests[i];
        each->candidates = lists[i];
        each->prints = resident->info.prints;
        each->outcome = *outcome;
        each->answered = true;
        resident->info.searches += lists[i] != NULL;
    }
    resident->info.waiting -= work->count;
    resident->info.batches += lists[0] != NULL;
    pthread_cond_broadcast(&resident->answered);
}

/* Under the lock. An idle resident catches up too, to let go of what was erased. */
static bool await_work(whorl_resident *resident)
{
    struct timespec limit;
    clock_gettime(CLOCK_MONOTONIC, &limit);
    limit.tv_sec += IDLE_SECONDS;
    while (!resident->waiting && !resident->closing)
        if (pthread_cond_timedwait(&resident->asked, &resident->lock, &limit) == ETIMEDOUT)
            break;
    return !resident->closing;
}

static void *serve(void *argument)
{
    whorl_resident *resident = argument;
    pthread_mutex_lock(&resident->lock);
    while (await_work(resident)) {
        const batch work = take_batch(resident);
        pthread_mutex_unlock(&resident->lock);
        whorl_candidates *lists[MAX_BATCH] = {0};
        whorl_error outcome = {WHORL_OK, ""};
        outcome.status = run_batch(resident, &work, lists, &outcome);
        pthread_mutex_lock(&resident->lock);
        answer(resident, &work, lists, &outcome);
    }
    pthread_mutex_unlock(&resident->lock);
    return NULL;
}

static whorl_status ask(whorl_resident *resident, request *wanted, whorl_error *error)
{
    pthread_mutex_lock(&resident->lock);
    request **end = &resident->waiting;
    while (*end)
        end = &(*end)->next;
    *end = wanted;
    resident->info.waiting++;
    pthread_cond_signal(&resident->asked);
    while (!wanted->answered)
        pthread_cond_wait(&resident->answered, &resident->lock);
    pthread_mutex_unlock(&resident->lock);
    return wh_pass_on(&wanted->outcome, error);
}

/* The thread inherits a full mask, so that the program's signals go to threads of its own. */
static whorl_status start(whorl_resident *resident, const char *path,
                          const whorl_resident_options *options, whorl_error *error)
{
    const whorl_searcher *searcher;
    WH_TRY(wh_keeper_open(path, options, &resident->keeper, error));
    WH_TRY(catch_up(resident, &searcher, error));
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    resident->serving = pthread_create(&resident->server, NULL, serve, resident) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return resident->serving ? WHORL_OK : wh_fail_memory(error);
}

whorl_status whorl_resident_open(const char *path, const whorl_resident_options *options,
                                 whorl_resident **resident, whorl_error *error)
{
    *resident = NULL;
    const whorl_resident_options settings = options ? *options : (whorl_resident_options){0};
    whorl_resident *made = calloc(1, sizeof *made);
    if (!made)
        return wh_fail_memory(error);
    made->threads = settings.threads;
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&made->asked, &steady);
    pthread_condattr_destroy(&steady);
    pthread_cond_init(&made->answered, NULL);
    pthread_mutex_init(&made->lock, NULL);

    const whorl_status status = start(made, path, &settings, error);
    if (status == WHORL_OK)
        *resident = made;
    else
        whorl_resident_close(made);
    return status;
}

void whorl_resident_close(whorl_resident *resident)
{
    if (!resident)
        return;
    pthread_mutex_lock(&resident->lock);
    resident->closing = true;
    pthread_cond_signal(&resident->asked);
    pthread_mutex_unlock(&resident->lock);
    if (resident->serving)
        pthread_join(resident->server, NULL);
    wh_keeper_close(resident->keeper);
    pthread_cond_destroy(&resident->asked);
    pthread_cond_destroy(&resident->answered);
    pthread_mutex_destroy(&resident->lock);
    free(resident);
}

whorl_status whorl_resident_search(whorl_resident *resident, const whorl_query *query,
                                   const whorl_search_options *options,
                                   whorl_candidates **candidates, size_t *prints,
                                   whorl_error *error)
{
    request search = {.query = query};
    if (options)
        search.options = *options;
    search.options.threads = resident->threads;
    search.options.progress = (whorl_progress){0};
    search.options.stage_seconds = NULL;
    const whorl_status status = ask(resident, &search, error);
    *candidates = search.candidates;
    if (prints)
        *prints = search.prints;
    return status;
}

whorl_status whorl_resident_refresh(whorl_resident *resident, whorl_error *error)
{
    return ask(resident, &(request){0}, error);
}

whorl_resident_info whorl_resident_describe(whorl_resident *resident)
{
    pthread_mutex_lock(&resident->lock);
    const whorl_resident_info info = resident->info;
    pthread_mutex_unlock(&resident->lock);
    return info;
}
