#include "resident/reloader.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/chars.h"
#include "gpu/device.h"
#include "os/clock.h"
#include "os/heap.h"
#include "os/thread.h"
#include "resident/snapshot.h"
#include "search/searcher.h"

enum {
    /* A new edition is due after a part's worth of changes, and one for this many prints. The host
     * can screen that share of them without keeping a card waiting long. */
    PRINTS_PER_CHANGE = 256,
    /* With this many times as many, waiting for the new edition beats indexing them twice. */
    OUTGROWN_FACTOR = 2,
    RETRY_SECONDS = 60,
};

static const double ERASURE_SECONDS = 60;
static const double ERASURE_SECONDS_PER_PRINT = 60 / 1e6;

/* The next edition, while another thread loads it. */
typedef struct renewal {
    bool started;
    wh_thread thread;
    atomic_bool finished, cancelled;
    wh_edition *edition; /* NULL if it failed */
} renewal;

struct wh_keeper {
    char *path;
    whorl_resident_options options;
    wh_edition *edition; /* these two are NULL after a failure to load */
    whorl_searcher *searcher;
    bool amended; /* the searcher knows all that the edition does */
    uint64_t loads;
    renewal next;
    double erasure_due, retry_due;
};

static bool is_still_wanted(void *user, uint64_t done, uint64_t total)
{
    (void)done, (void)total;
    return !((renewal *)user)->cancelled;
}

static void *load_next(void *argument)
{
    wh_keeper *keeper = argument;
    const whorl_progress progress = {is_still_wanted, &keeper->next};
    wh_edition_load(keeper->path, keeper->options.threads, &progress, &keeper->next.edition, NULL);
    keeper->next.finished = true;
    return NULL;
}

/* Waits for the next edition; NULL if none is on its way, or it failed. */
static wh_edition *take_next(wh_keeper *keeper)
{
    if (!keeper->next.started)
        return NULL;
    wh_thread_join(keeper->next.thread);
    keeper->next.started = false;
    keeper->next.finished = false;
    keeper->retry_due = keeper->next.edition ? 0 : wh_steady_seconds() + RETRY_SECONDS;
    return keeper->next.edition;
}

static size_t changes_allowed(const wh_keeper *keeper)
{
    return WH_PART_PRINTS + keeper->edition->prints.prints_loaded / PRINTS_PER_CHANGE;
}

static double erasure_seconds(const wh_keeper *keeper)
{
    if (keeper->options.erasure_seconds > 0)
        return keeper->options.erasure_seconds;
    return ERASURE_SECONDS +
           ERASURE_SECONDS_PER_PRINT * (double)keeper->edition->prints.prints_loaded;
}

static void renew_if_due(wh_keeper *keeper)
{
    const wh_amended *prints = &keeper->edition->prints;
    const double now = wh_steady_seconds();
    if (prints->hidden_count > 0)
        keeper->erasure_due = fmin(keeper->erasure_due, now + erasure_seconds(keeper));
    const bool due =
        now >= keeper->erasure_due || wh_amended_changes(prints) > changes_allowed(keeper);
    if (due && !keeper->next.started && now >= keeper->retry_due)
        keeper->next.started = wh_thread_start(&keeper->next.thread, load_next, keeper);
}

static void unload(wh_keeper *keeper)
{
    whorl_searcher_free(keeper->searcher);
    wh_edition_free(keeper->edition);
    keeper->searcher = NULL;
    keeper->edition = NULL;
    /* Each loader is a new thread, and its arena would keep the room in which parts were built. */
    wh_heap_trim();
}

/* A resident starts once, so a card pays whatever the size of the gallery. */
static whorl_status create_searcher(wh_keeper *keeper, whorl_error *error)
{
    const whorl_index *index = keeper->edition->prints.index;
    whorl_searcher_options where = {
        .device = WHORL_DEVICE_CUDA, .gpu_memory = keeper->options.gpu_memory, .cluster = NULL};
    const bool any = keeper->options.device == WHORL_DEVICE_AUTO;
    if (any && whorl_searcher_create(index, &where, &keeper->searcher, NULL) == WHORL_OK)
        return WHORL_OK;
    where.device = any ? WHORL_DEVICE_CPU : keeper->options.device;
    return whorl_searcher_create(index, &where, &keeper->searcher, error);
}

/* Takes over `edition`, or loads one if that is NULL. The old one goes first, to free the card. */
static whorl_status adopt(wh_keeper *keeper, wh_edition *edition, const whorl_progress *progress,
                          whorl_error *error)
{
    unload(keeper);
    keeper->edition = edition;
    if (!edition)
        WH_TRY(wh_edition_load(keeper->path, keeper->options.threads, progress, &keeper->edition,
                               error));
    const whorl_status status = create_searcher(keeper, error);
    if (status != WHORL_OK)
        unload(keeper);
    keeper->loads += status == WHORL_OK;
    keeper->erasure_due = INFINITY;
    return status;
}

/* A new edition may take any number of changes, or a busy writer could keep it from ever serving.
 */
static whorl_status follow(wh_keeper *keeper, wh_following *outcome, whorl_error *error)
{
    wh_edition *ready = keeper->next.finished ? take_next(keeper) : NULL;
    if (keeper->edition && !ready) {
        const size_t most = OUTGROWN_FACTOR * changes_allowed(keeper);
        WH_TRY(wh_edition_follow(keeper->edition, most, outcome, error));
        if (*outcome == WH_UNCHANGED || *outcome == WH_AMENDED)
            return WHORL_OK;
        ready = take_next(keeper);
    }
    for (*outcome = WH_FOREIGN; *outcome == WH_FOREIGN; ready = NULL) {
        WH_TRY(adopt(keeper, ready, NULL, error));
        WH_TRY(wh_edition_follow(keeper->edition, SIZE_MAX, outcome, error));
    }
    return WHORL_OK;
}

whorl_status wh_keeper_catch_up(wh_keeper *keeper, const whorl_searcher **searcher,
                                whorl_error *error)
{
    const bool was_amended = keeper->amended;
    keeper->amended = false;
    wh_following outcome;
    WH_TRY(follow(keeper, &outcome, error));
    if (outcome == WH_AMENDED || !was_amended) {
        wh_amended *prints = &keeper->edition->prints;
        WH_TRY(wh_amended_attach(prints, error));
        WH_TRY(wh_searcher_amend(keeper->searcher, prints->hidden, prints->hidden_count, error));
    }
    keeper->amended = true;
    renew_if_due(keeper);
    *searcher = keeper->searcher;
    return WHORL_OK;
}

whorl_status wh_keeper_open(const char *path, const whorl_resident_options *options,
                            wh_keeper **keeper, whorl_error *error)
{
    *keeper = NULL;
    WH_TRY(wh_device_check_cuda(options->device, error));
    wh_keeper *made = calloc(1, sizeof *made);
    if (!made)
        return wh_fail_memory(error);
    made->options = *options;
    made->path = wh_string_copy(path);
    const whorl_status status =
        made->path ? adopt(made, NULL, &options->progress, error) : wh_fail_memory(error);
    if (status == WHORL_OK)
        *keeper = made;
    else
        wh_keeper_close(made);
    return status;
}

void wh_keeper_close(wh_keeper *keeper)
{
    if (!keeper)
        return;
    keeper->next.cancelled = true;
    wh_edition_free(take_next(keeper));
    unload(keeper);
    free(keeper->path);
    free(keeper);
}

whorl_status wh_keeper_pin(const wh_keeper *keeper, wh_pin *pin, whorl_error *error)
{
    return wh_amended_pin(&keeper->edition->prints, pin, error);
}

const whorl_searcher *wh_keeper_searcher(const wh_keeper *keeper)
{
    return keeper->searcher;
}

uint64_t wh_keeper_loads(const wh_keeper *keeper)
{
    return keeper->loads;
}
