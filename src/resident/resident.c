/* Callers queue up, and one thread serves them in batches. It alone touches the keeper, so nothing
 * changes under a search, and there is one team of OpenMP threads however many callers there are.
 */
#include "whorl/resident.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/cpu.h"
#include "base/error.h"
#include "base/numeric.h"
#include "base/thread.h"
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
    wh_thread server;
    wh_mutex lock; /* over all that follows */
    wh_condition asked, answered;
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
    wh_mutex_lock(&resident->lock);
    info->prints = whorl_searcher_print_count(*searcher);
    info->loads = wh_keeper_loads(resident->keeper);
    snprintf(info->device, sizeof info->device, "%s", whorl_searcher_device_name(*searcher));
    wh_mutex_unlock(&resident->lock);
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
    wh_condition_wake_all(&resident->answered);
}

/* Under the lock. An idle resident catches up too, to let go of what was erased. */
static bool await_work(whorl_resident *resident)
{
    const double deadline = wh_steady_seconds() + IDLE_SECONDS;
    while (!resident->waiting && !resident->closing)
        if (!wh_condition_wait_until(&resident->asked, &resident->lock, deadline))
            break;
    return !resident->closing;
}

static void *serve(void *argument)
{
    whorl_resident *resident = argument;
    wh_mutex_lock(&resident->lock);
    while (await_work(resident)) {
        const batch work = take_batch(resident);
        wh_mutex_unlock(&resident->lock);
        whorl_candidates *lists[MAX_BATCH] = {0};
        whorl_error outcome = {WHORL_OK, ""};
        outcome.status = run_batch(resident, &work, lists, &outcome);
        wh_mutex_lock(&resident->lock);
        answer(resident, &work, lists, &outcome);
    }
    wh_mutex_unlock(&resident->lock);
    return NULL;
}

static whorl_status ask(whorl_resident *resident, request *wanted, whorl_error *error)
{
    wh_mutex_lock(&resident->lock);
    request **end = &resident->waiting;
    while (*end)
        end = &(*end)->next;
    *end = wanted;
    resident->info.waiting++;
    wh_condition_wake_all(&resident->asked);
    while (!wanted->answered)
        wh_condition_wait(&resident->answered, &resident->lock);
    wh_mutex_unlock(&resident->lock);
    return wh_pass_on(&wanted->outcome, error);
}

static whorl_status start(whorl_resident *resident, const char *path,
                          const whorl_resident_options *options, whorl_error *error)
{
    const whorl_searcher *searcher;
    WH_TRY(wh_keeper_open(path, options, &resident->keeper, error));
    WH_TRY(catch_up(resident, &searcher, error));
    resident->serving = wh_thread_start(&resident->server, serve, resident);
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
    wh_condition_init(&made->asked);
    wh_condition_init(&made->answered);
    wh_mutex_init(&made->lock);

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
    wh_mutex_lock(&resident->lock);
    resident->closing = true;
    wh_condition_wake_all(&resident->asked);
    wh_mutex_unlock(&resident->lock);
    if (resident->serving)
        wh_thread_join(resident->server);
    wh_keeper_close(resident->keeper);
    wh_condition_destroy(&resident->asked);
    wh_condition_destroy(&resident->answered);
    wh_mutex_destroy(&resident->lock);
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
    wh_mutex_lock(&resident->lock);
    const whorl_resident_info info = resident->info;
    wh_mutex_unlock(&resident->lock);
    return info;
}
