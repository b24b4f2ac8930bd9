#include "resident/reloader.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/chars.h"
#include "gpu/device.h"
#include "os/clock.h"
#include "os/heap.h"
#include "os/thread.h"
#include "resident/snapshot.h"
#include "search/searcher.h"

enum {
    /* A new snapshot is due after a part's worth of changes, and one for this many prints. The host
     * can screen that share of them without keeping a GPU waiting long. */
    PRINTS_PER_CHANGE = 256,
    /* With this many times as many, waiting for the new snapshot beats indexing them twice. */
    OUTGROWN_FACTOR = 2,
    RETRY_SECONDS = 60,
};

static const double ERASURE_SECONDS = 60;
static const double ERASURE_SECONDS_PER_PRINT = 60 / 1e6;

/* The next snapshot, while another thread loads it. */
typedef struct pending_reload {
    bool started;
    wh_thread thread;
    atomic_bool finished, cancelled;
    wh_snapshot *snapshot; /* NULL if it failed */
} pending_reload;

struct wh_reloader {
    char *path;
    whorl_resident_options options;
    wh_snapshot *snapshot; /* these two are NULL after a failure to load */
    whorl_searcher *searcher;
    bool current; /* the searcher knows all that the snapshot does */
    uint64_t loads;
    pending_reload next;
    double erasure_due, retry_due;
};

static bool is_still_wanted(void *user, uint64_t done, uint64_t total)
{
    (void)done, (void)total;
    return !((pending_reload *)user)->cancelled;
}

static void *load_next(void *argument)
{
    wh_reloader *reloader = argument;
    const whorl_progress progress = {is_still_wanted, &reloader->next};
    wh_snapshot_load(reloader->path, reloader->options.threads, &progress, &reloader->next.snapshot,
                     NULL);
    reloader->next.finished = true;
    return NULL;
}

/* Waits for the next snapshot; NULL if none is on its way, or it failed. */
static wh_snapshot *take_next(wh_reloader *reloader)
{
    if (!reloader->next.started)
        return NULL;
    wh_thread_join(reloader->next.thread);
    reloader->next.started = false;
    reloader->next.finished = false;
    reloader->retry_due = reloader->next.snapshot ? 0 : wh_steady_seconds() + RETRY_SECONDS;
    return reloader->next.snapshot;
}

static size_t changes_allowed(const wh_reloader *reloader)
{
    return WH_PART_PRINTS + reloader->snapshot->prints.prints_loaded / PRINTS_PER_CHANGE;
}

static double erasure_seconds(const wh_reloader *reloader)
{
    if (reloader->options.erasure_seconds > 0)
        return reloader->options.erasure_seconds;
    return ERASURE_SECONDS +
           ERASURE_SECONDS_PER_PRINT * (double)reloader->snapshot->prints.prints_loaded;
}

static void reload_if_due(wh_reloader *reloader)
{
    const wh_index_delta *prints = &reloader->snapshot->prints;
    const double now = wh_steady_seconds();
    if (prints->tombstone_count > 0)
        reloader->erasure_due = fmin(reloader->erasure_due, now + erasure_seconds(reloader));
    const bool due =
        now >= reloader->erasure_due || wh_index_delta_changes(prints) > changes_allowed(reloader);
    if (due && !reloader->next.started && now >= reloader->retry_due)
        reloader->next.started = wh_thread_start(&reloader->next.thread, load_next, reloader);
}

static void unload(wh_reloader *reloader)
{
    whorl_searcher_free(reloader->searcher);
    wh_snapshot_free(reloader->snapshot);
    reloader->searcher = NULL;
    reloader->snapshot = NULL;
    /* Each loader is a new thread, and its arena would keep the room in which parts were built. */
    wh_heap_trim();
}

/* A resident starts once, so a GPU pays whatever the size of the gallery. */
static whorl_status create_searcher(wh_reloader *reloader, whorl_error *error)
{
    const whorl_index *index = reloader->snapshot->prints.index;
    whorl_searcher_options where = {.device = WHORL_DEVICE_CUDA,
                                    .gpu_memory = reloader->options.gpu_memory,
                                    .gpus = reloader->options.gpus};
    const bool any = reloader->options.device == WHORL_DEVICE_AUTO;
    if (any && whorl_searcher_create(index, &where, &reloader->searcher, NULL) == WHORL_OK)
        return WHORL_OK;
    where.device = any ? WHORL_DEVICE_CPU : reloader->options.device;
    return whorl_searcher_create(index, &where, &reloader->searcher, error);
}

/* Takes over `snapshot`, or loads one if that is NULL. The old one goes first, to free the GPU. */
static whorl_status adopt(wh_reloader *reloader, wh_snapshot *snapshot,
                          const whorl_progress *progress, whorl_error *error)
{
    unload(reloader);
    reloader->snapshot = snapshot;
    if (!snapshot)
        WH_TRY(wh_snapshot_load(reloader->path, reloader->options.threads, progress,
                                &reloader->snapshot, error));
    const whorl_status status = create_searcher(reloader, error);
    if (status != WHORL_OK)
        unload(reloader);
    reloader->loads += status == WHORL_OK;
    reloader->erasure_due = INFINITY;
    return status;
}

/* A new snapshot may take any number of changes, or a busy writer could keep it from ever serving.
 */
static whorl_status follow(wh_reloader *reloader, wh_following *outcome, whorl_error *error)
{
    wh_snapshot *ready = reloader->next.finished ? take_next(reloader) : NULL;
    if (reloader->snapshot && !ready) {
        const size_t most = OUTGROWN_FACTOR * changes_allowed(reloader);
        WH_TRY(wh_snapshot_follow(reloader->snapshot, most, outcome, error));
        if (*outcome == WH_UNCHANGED || *outcome == WH_UPDATED)
            return WHORL_OK;
        ready = take_next(reloader);
    }
    for (*outcome = WH_FOREIGN; *outcome == WH_FOREIGN; ready = NULL) {
        WH_TRY(adopt(reloader, ready, NULL, error));
        WH_TRY(wh_snapshot_follow(reloader->snapshot, SIZE_MAX, outcome, error));
    }
    return WHORL_OK;
}

whorl_status wh_reloader_catch_up(wh_reloader *reloader, const whorl_searcher **searcher,
                                  whorl_error *error)
{
    const bool was_current = reloader->current;
    reloader->current = false;
    wh_following outcome;
    WH_TRY(follow(reloader, &outcome, error));
    if (outcome == WH_UPDATED || !was_current) {
        wh_index_delta *prints = &reloader->snapshot->prints;
        WH_TRY(wh_index_delta_attach(prints, error));
        WH_TRY(wh_searcher_apply_delta(reloader->searcher, prints->tombstones,
                                       prints->tombstone_count, error));
    }
    reloader->current = true;
    reload_if_due(reloader);
    *searcher = reloader->searcher;
    return WHORL_OK;
}

whorl_status wh_reloader_open(const char *path, const whorl_resident_options *options,
                              wh_reloader **reloader, whorl_error *error)
{
    *reloader = NULL;
    WH_TRY(wh_device_check_cuda(options->device, error));
    wh_reloader *made = calloc(1, sizeof *made);
    if (!made)
        return wh_fail_memory(error);
    made->options = *options;
    made->path = wh_string_copy(path);
    const whorl_status status =
        made->path ? adopt(made, NULL, &options->progress, error) : wh_fail_memory(error);
    if (status == WHORL_OK)
        *reloader = made;
    else
        wh_reloader_close(made);
    return status;
}

void wh_reloader_close(wh_reloader *reloader)
{
    if (!reloader)
        return;
    reloader->next.cancelled = true;
    wh_snapshot_free(take_next(reloader));
    unload(reloader);
    free(reloader->path);
    free(reloader);
}

whorl_status wh_reloader_pin(const wh_reloader *reloader, wh_pin *pin, whorl_error *error)
{
    return wh_index_delta_pin(&reloader->snapshot->prints, pin, error);
}

const whorl_searcher *wh_reloader_searcher(const wh_reloader *reloader)
{
    return reloader->searcher;
}

uint64_t wh_reloader_loads(const wh_reloader *reloader)
{
    return reloader->loads;
}
