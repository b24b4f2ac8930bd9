/* Callers queue up, and one thread serves them. It alone touches the reloader, so nothing changes
 * under a search, and there is one team of OpenMP threads however many callers there are.
 *
 * New searches start in batches. One that outlasts a time slice is paused, and goes on a slice at a
 * time between later batches. */
#include "whorl/resident.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/error.h"
#include "base/numeric.h"
#include "os/clock.h"
#include "os/thread.h"
#include "resident/reloader.h"
#include "search/fusion.h"
#include "search/scheduler.h"

enum {
    /* A batch is answered when its last search ends, so it is no longer than pays. */
    MAX_BATCH = 64,
    MIN_FULL_BATCH = 16,
    IDLE_SECONDS = 1,
    /* Each holds a list as long as the gallery, so more of them wait to start. */
    MAX_EXHAUSTIVE = 4,
};

static const double SLICE_SECONDS = 0.25;
static const double REPORT_SECONDS = 0.1;

typedef enum request_state {
    WAITING,
    RUNNING, /* only then does the serving thread use it without the lock */
    PAUSED,
    ANSWERED,
} request_state;

/* It lives on its caller's stack, and the caller frees what it holds. */
typedef struct request {
    wh_ranking search;   /* without a query, and without the next, it is only to catch up */
    wh_fusion *together; /* in place of that search; it shares no batch */
    whorl_fused_list *people;
    whorl_search_options options;
    struct request *next;
    request_state state;
    bool cancelled;
    uint64_t arrival, slices;
    wh_pin pin;
    size_t prints;
    size_t done, total; /* for reports of progress; the total is 1 until it is known */
    whorl_error outcome;
} request;

struct whorl_resident {
    wh_reloader *reloader;
    int threads;
    bool serving;
    wh_thread server;
    uint64_t slices;
    double catch_up_due, next_batch_due;
    wh_mutex lock; /* over all that follows */
    wh_condition asked, answered;
    request *queue; /* oldest first */
    uint64_t arrivals;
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
    if (first->together || second->together || !first->search.query != !second->search.query ||
        a->top != b->top || a->exhaustive != b->exhaustive ||
        a->position_count != b->position_count || !a->collection != !b->collection)
        return false;
    for (size_t i = 0; i < a->position_count; i++)
        if (a->positions[i] != b->positions[i])
            return false;
    return !a->collection || strcmp(a->collection, b->collection) == 0;
}

/* Under the lock. Of the requests that may start, the oldest always goes, so none starves. */
static batch choose_batch(const whorl_resident *resident, uint64_t last_arrival)
{
    const int two_each = 2 * wh_thread_count(resident->threads);
    const size_t most = (size_t)wh_min(wh_max(two_each, MIN_FULL_BATCH), MAX_BATCH);
    size_t exhaustive = 0;
    for (const request *each = resident->queue; each; each = each->next)
        exhaustive += each->state == PAUSED && each->options.exhaustive;
    batch chosen = {0};
    for (request *each = resident->queue; each && chosen.count < most; each = each->next) {
        if (each->state != WAITING || each->arrival > last_arrival ||
            (each->options.exhaustive && exhaustive >= MAX_EXHAUSTIVE) ||
            (chosen.count > 0 && !may_share_batch(chosen.requests[0], each)))
            continue;
        chosen.requests[chosen.count++] = each;
        exhaustive += each->options.exhaustive;
    }
    return chosen;
}

/* Under the lock. Slices go in turn to the oldest search, so that each ends, and to the one that
 * has had the fewest, so that a shorter one gets by. */
static request *choose_paused(const whorl_resident *resident)
{
    request *chosen = NULL;
    for (request *each = resident->queue; each; each = each->next)
        if (each->state == PAUSED &&
            (!chosen || (resident->slices % 2 && each->slices < chosen->slices)))
            chosen = each;
    return chosen;
}

static whorl_status catch_up(whorl_resident *resident, const whorl_searcher **searcher,
                             whorl_error *error)
{
    WH_TRY(wh_reloader_catch_up(resident->reloader, searcher, error));
    whorl_resident_info *info = &resident->info;
    wh_mutex_lock(&resident->lock);
    info->prints = whorl_searcher_print_count(*searcher);
    info->loads = wh_reloader_loads(resident->reloader);
    snprintf(info->device, sizeof info->device, "%s", whorl_searcher_device_name(*searcher));
    wh_mutex_unlock(&resident->lock);
    return WHORL_OK;
}

static bool is_search(const request *asked)
{
    return asked->search.query || asked->together;
}

/* Under the lock, after a request has run. */
static void put_back(whorl_resident *resident, request *ran, const whorl_error *outcome)
{
    const wh_ranking *search = &ran->search;
    const bool done =
        ran->together ? ran->people && outcome->status == WHORL_OK : wh_ranking_is_done(search);
    if (!done && ran->outcome.status == WHORL_OK)
        ran->outcome = *outcome;
    const bool ended = done || !is_search(ran) || ran->cancelled || ran->outcome.status != WHORL_OK;
    ran->state = ended ? ANSWERED : PAUSED;
    ran->slices++;
    if (!ended && ran->together) {
        wh_fusion_progress(ran->together, &ran->done, &ran->total);
    } else if (!ended) {
        /* While the leaders are paired, the lists have shrunk to them. */
        const size_t listed = search->first.list.count + search->further.list.count;
        ran->done = search->first.scoring.reached + search->further.scoring.reached;
        ran->total = listed > ran->done ? listed : ran->done;
    }
    resident->info.searches += done;
    if (ended)
        wh_condition_wake_all(&resident->answered);
}

static whorl_status run_batch(const whorl_resident *resident, const whorl_searcher *searcher,
                              const batch *work, whorl_error *error)
{
    wh_ranking searches[MAX_BATCH];
    for (size_t i = 0; i < work->count; i++)
        searches[i] = work->requests[i]->search;
    const wh_batch all = {searcher, searches, work->count, work->requests[0]->options,
                          .limits.seconds = SLICE_SECONDS};
    const whorl_status status = wh_schedule(&all, error);
    for (size_t i = 0; i < work->count; i++) {
        request *each = work->requests[i];
        each->search = searches[i];
        if (status == WHORL_OK && !wh_ranking_is_done(&each->search))
            wh_reloader_pin(resident->reloader, &each->pin, &each->outcome);
    }
    return status;
}

static whorl_status start_together(const whorl_resident *resident, const whorl_searcher *searcher,
                                   request *asked, whorl_error *error)
{
    WH_TRY(wh_fusion_run(searcher, asked->together, &asked->options, SLICE_SECONDS, &asked->people,
                         error));
    return asked->people ? WHORL_OK : wh_reloader_pin(resident->reloader, &asked->pin, error);
}

/* Under the lock, which it lets go of meanwhile. Only requests that came before the catching up
 * start, so it covers whatever was committed before them. */
static void start_batch(whorl_resident *resident)
{
    const uint64_t last_arrival = resident->arrivals;
    wh_mutex_unlock(&resident->lock);
    const whorl_searcher *searcher;
    whorl_error outcome = {WHORL_OK, ""};
    outcome.status = catch_up(resident, &searcher, &outcome);
    const double began = wh_steady_seconds();
    resident->catch_up_due = began + IDLE_SECONDS;
    wh_mutex_lock(&resident->lock);

    const batch work = choose_batch(resident, last_arrival);
    for (size_t i = 0; i < work.count; i++) {
        work.requests[i]->state = RUNNING;
        work.requests[i]->prints = resident->info.prints;
    }
    if (outcome.status == WHORL_OK && work.count > 0 && is_search(work.requests[0])) {
        wh_mutex_unlock(&resident->lock);
        outcome.status = work.requests[0]->together
                             ? start_together(resident, searcher, work.requests[0], &outcome)
                             : run_batch(resident, searcher, &work, &outcome);
        wh_mutex_lock(&resident->lock);
        resident->info.batches += outcome.status == WHORL_OK;
    }
    for (size_t i = 0; i < work.count; i++)
        put_back(resident, work.requests[i], &outcome);
    /* The paused searches now get as long as the batch had. */
    resident->next_batch_due = 2 * wh_steady_seconds() - began;
}

/* Under the lock, which it lets go of meanwhile. */
static void resume(whorl_resident *resident, request *paused)
{
    paused->state = RUNNING;
    resident->slices++;
    wh_mutex_unlock(&resident->lock);
    const whorl_searcher *loaded = wh_reloader_searcher(resident->reloader), host_alone = {0};
    const whorl_searcher *searcher = loaded ? loaded : &host_alone;
    whorl_error outcome = {WHORL_OK, ""};
    outcome.status = paused->together
                         ? wh_fusion_run(searcher, paused->together, &paused->options,
                                         SLICE_SECONDS, &paused->people, &outcome)
                         : wh_rank(searcher, &paused->search, 1, &paused->options,
                                   (wh_rank_limits){.seconds = SLICE_SECONDS}, &outcome);
    wh_mutex_lock(&resident->lock);
    put_back(resident, paused, &outcome);
}

/* An idle resident catches up too, to let go of what was erased. */
static void *serve(void *argument)
{
    whorl_resident *resident = argument;
    wh_mutex_lock(&resident->lock);
    while (!resident->closing) {
        const double now = wh_steady_seconds();
        const bool wanted =
            now >= resident->catch_up_due || choose_batch(resident, UINT64_MAX).count;
        request *paused = choose_paused(resident);
        if (wanted && (!paused || now >= resident->next_batch_due))
            start_batch(resident);
        else if (paused)
            resume(resident, paused);
        else
            wh_condition_wait_until(&resident->asked, &resident->lock, resident->catch_up_due);
    }
    wh_mutex_unlock(&resident->lock);
    return NULL;
}

/* Under the lock, which it lets go of meanwhile. */
static void report(whorl_resident *resident, request *own, const whorl_progress *progress)
{
    const size_t done = own->done, total = own->total;
    wh_mutex_unlock(&resident->lock);
    const bool goes_on = wh_progress(progress, done, total, NULL) == WHORL_OK;
    wh_mutex_lock(&resident->lock);
    own->cancelled = !goes_on;
}

/* Under the lock. */
static void await_answer(whorl_resident *resident, request *own, const whorl_progress *progress)
{
    double report_due = wh_steady_seconds() + REPORT_SECONDS;
    while (own->state == RUNNING || (own->state != ANSWERED && !own->cancelled)) {
        if (!progress->report || own->cancelled) {
            wh_condition_wait(&resident->answered, &resident->lock);
        } else if (wh_steady_seconds() < report_due) {
            wh_condition_wait_until(&resident->answered, &resident->lock, report_due);
        } else {
            report(resident, own, progress);
            report_due = wh_steady_seconds() + REPORT_SECONDS;
        }
    }
}

static whorl_status ask(whorl_resident *resident, request *own, const whorl_progress *progress,
                        whorl_error *error)
{
    wh_mutex_lock(&resident->lock);
    request **link = &resident->queue;
    while (*link)
        link = &(*link)->next;
    *link = own;
    own->arrival = ++resident->arrivals;
    resident->info.waiting++;
    wh_condition_wake_all(&resident->asked);
    await_answer(resident, own, progress);
    for (link = &resident->queue; *link != own;)
        link = &(*link)->next;
    *link = own->next;
    resident->info.waiting--;
    wh_condition_wake_all(&resident->asked); /* an exhaustive search may now start */
    wh_mutex_unlock(&resident->lock);
    if (own->cancelled)
        return wh_fail(error, WHORL_ERR_CANCELLED, "cancelled");
    WH_TRY(wh_error_propagate(&own->outcome, error));
    return wh_progress(progress, own->total, own->total, error);
}

static whorl_status start(whorl_resident *resident, const char *path,
                          const whorl_resident_options *options, whorl_error *error)
{
    const whorl_searcher *searcher;
    WH_TRY(wh_reloader_open(path, options, &resident->reloader, error));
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
    wh_reloader_close(resident->reloader);
    wh_condition_destroy(&resident->asked);
    wh_condition_destroy(&resident->answered);
    wh_mutex_destroy(&resident->lock);
    free(resident);
}

static whorl_status ask_to_search(whorl_resident *resident, request *own,
                                  const whorl_search_options *options, whorl_error *error)
{
    own->total = 1;
    own->options = options ? *options : (whorl_search_options){0};
    const whorl_progress progress = own->options.progress;
    own->options.threads = resident->threads;
    own->options.progress = (whorl_progress){0};
    own->options.stage_seconds = NULL;
    return ask(resident, own, &progress, error);
}

whorl_status whorl_resident_search(whorl_resident *resident, const whorl_query *query,
                                   const whorl_search_options *options,
                                   whorl_candidates **candidates, size_t *prints,
                                   whorl_error *error)
{
    request own = {.search.query = query};
    const whorl_status status = ask_to_search(resident, &own, options, error);
    *candidates = wh_ranking_end(&own.search);
    wh_pin_release(&own.pin);
    if (status != WHORL_OK) {
        whorl_candidates_free(*candidates);
        *candidates = NULL;
    }
    if (prints)
        *prints = own.prints;
    return status;
}

whorl_status whorl_resident_search_together(whorl_resident *resident, const whorl_query *queries,
                                            size_t query_count, const whorl_search_options *options,
                                            whorl_fused_list **people, whorl_error *error)
{
    request own = {0};
    whorl_status status = wh_fusion_create(queries, query_count, &own.together, error);
    if (status == WHORL_OK)
        status = ask_to_search(resident, &own, options, error);
    wh_fusion_free(own.together);
    wh_pin_release(&own.pin);
    if (status != WHORL_OK)
        whorl_fused_list_free(own.people);
    *people = status == WHORL_OK ? own.people : NULL;
    return status;
}

whorl_status whorl_resident_refresh(whorl_resident *resident, whorl_error *error)
{
    return ask(resident, &(request){0}, &(whorl_progress){0}, error);
}

whorl_resident_info whorl_resident_describe(whorl_resident *resident)
{
    wh_mutex_lock(&resident->lock);
    const whorl_resident_info info = resident->info;
    wh_mutex_unlock(&resident->lock);
    return info;
}
