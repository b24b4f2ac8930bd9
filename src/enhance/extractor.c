/* There is no thread of its own. A caller that finds a stream free takes along the jobs of all
 * who are waiting, so a lone image goes at once, and batches grow with the load. */
#include "enhance/extractor.h"

#include <stdlib.h>

#include "gpu/list.h"
#include "os/thread.h"

enum {
    STREAMS = 16, /* to a GPU, so that the transfers and kernels of different threads overlap */
    BATCH_STREAMS = 4, /* with more, batches would not grow */
    BATCH_IMAGES = 64,
    BATCH_PIXELS = 8 << 20,   /* a larger image goes alone */
    MOST_KEPT_BYTES = 1 << 30 /* by an idle stream */
};

typedef struct request {
    wh_enhance_job *job;
    bool taken, done;
    struct request *next;
} request;

typedef struct batch {
    int count;
    size_t pixels;
    request *requests[BATCH_IMAGES];
    wh_enhance_job *jobs[BATCH_IMAGES];
} batch;

typedef struct gpu_streams {
    wh_gpu_stream streams[STREAMS];
    bool busy[STREAMS];
    int busy_count;
} gpu_streams;

struct whorl_extractor {
    whorl_error gpu; /* why there is none, or WHORL_OK */
    wh_pinned_pool *pool;
    int gpu_count;

    wh_mutex lock; /* over what follows, and the requests */
    wh_condition changed;
    request *waiting; /* oldest first */
    gpu_streams gpus[];
};

whorl_status whorl_extractor_create_on(const whorl_gpus *gpus, whorl_extractor **result,
                                       whorl_error *error)
{
    *result = NULL;
    wh_gpu_list list;
    whorl_error found = {0};
    found.status = wh_gpu_list_resolve(gpus, &list, &found);
    if (gpus && gpus->count)
        WH_TRY(wh_error_propagate(&found, error));
    wh_pinned_pool *pool;
    WH_TRY(wh_pinned_pool_new(&pool, error));
    whorl_extractor *extractor = calloc(1, sizeof *extractor + list.count * sizeof(gpu_streams));
    if (!extractor) {
        wh_pinned_pool_free(pool);
        return wh_fail_memory(error);
    }
    extractor->gpu = found;
    extractor->pool = pool;
    extractor->gpu_count = list.count;
    for (int g = 0; g < list.count; g++)
        for (int i = 0; i < STREAMS; i++)
            extractor->gpus[g].streams[i].gpu = list.items[g];
    wh_mutex_init(&extractor->lock);
    wh_condition_init(&extractor->changed);
    *result = extractor;
    return WHORL_OK;
}

whorl_status whorl_extractor_create(whorl_extractor **result, whorl_error *error)
{
    return whorl_extractor_create_on(NULL, result, error);
}

void whorl_extractor_free(whorl_extractor *extractor)
{
    if (!extractor)
        return;
    for (int g = 0; g < extractor->gpu_count; g++)
        for (int i = 0; i < STREAMS; i++)
            wh_gpu_stream_close(&extractor->gpus[g].streams[i]);
    wh_pinned_pool_free(extractor->pool);
    wh_condition_destroy(&extractor->changed);
    wh_mutex_destroy(&extractor->lock);
    free(extractor);
}

whorl_status wh_extractor_check(const whorl_extractor *extractor, whorl_error *error)
{
    return wh_error_propagate(&extractor->gpu, error);
}

wh_pinned_pool *wh_extractor_pool(const whorl_extractor *extractor)
{
    return extractor->pool;
}

/* Among the first `count`, or -1. */
static int last_free(const gpu_streams *gpu, int count)
{
    int i = count - 1;
    while (i >= 0 && gpu->busy[i])
        i--;
    return i;
}

/* Under the lock. One of the first `count` of the least busy GPU, or NULL. Ties go to the earlier
 * GPU, so a light load never starts the others. */
static wh_gpu_stream *take_stream(whorl_extractor *extractor, int count)
{
    gpu_streams *best = NULL;
    for (gpu_streams *gpu = extractor->gpus; gpu < extractor->gpus + extractor->gpu_count; gpu++)
        if (last_free(gpu, count) >= 0 && (!best || gpu->busy_count < best->busy_count))
            best = gpu;
    if (!best)
        return NULL;
    const int i = last_free(best, count);
    best->busy[i] = true;
    best->busy_count++;
    return &best->streams[i];
}

/* Under the lock. */
static void give_back(whorl_extractor *extractor, const wh_gpu_stream *stream)
{
    gpu_streams *gpu = extractor->gpus;
    while (stream >= gpu->streams + STREAMS)
        gpu++;
    gpu->busy[stream - gpu->streams] = false;
    gpu->busy_count--;
}

wh_gpu_stream *wh_extractor_acquire(whorl_extractor *extractor)
{
    wh_gpu_stream *stream;
    wh_mutex_lock(&extractor->lock);
    while (!(stream = take_stream(extractor, STREAMS)))
        wh_condition_wait(&extractor->changed, &extractor->lock);
    wh_mutex_unlock(&extractor->lock);
    return stream;
}

static void finish(whorl_extractor *extractor, wh_gpu_stream *stream, request *const *served,
                   int count)
{
    if (stream->device.size > MOST_KEPT_BYTES)
        wh_gpu_stream_close(stream);
    wh_mutex_lock(&extractor->lock);
    for (int i = 0; i < count; i++)
        served[i]->done = true;
    give_back(extractor, stream);
    wh_mutex_unlock(&extractor->lock);
    wh_condition_wake_all(&extractor->changed);
}

void wh_extractor_release(whorl_extractor *extractor, wh_gpu_stream *stream)
{
    finish(extractor, stream, NULL, 0);
}

whorl_status wh_extractor_run(const whorl_enhance_options *options, wh_device_work *work,
                              void *user, whorl_error *error)
{
    if (options->extractor && options->extractor->gpu.status == WHORL_OK &&
        options->device != WHORL_DEVICE_CPU) {
        wh_gpu_stream *stream = wh_extractor_acquire(options->extractor);
        const whorl_status status = work(user, stream, error);
        wh_extractor_release(options->extractor, stream);
        if (status != WHORL_ERR_DEVICE || options->device == WHORL_DEVICE_CUDA)
            return status;
    }
    return work(user, NULL, error);
}

static whorl_status run_for(const void *options, wh_device_work *work, void *user,
                            whorl_error *error)
{
    return wh_extractor_run(options, work, user, error);
}

wh_gpu_runner wh_extractor_runner(const whorl_enhance_options *options)
{
    return (wh_gpu_runner){run_for, options};
}

/* Under the lock. What points to a waiting request or, for NULL, the end of the queue. */
static request **link_to(whorl_extractor *extractor, const request *sought)
{
    request **link = &extractor->waiting;
    while (*link && *link != sought)
        link = &(*link)->next;
    return link;
}

/* Under the lock. */
static void take_if_room(whorl_extractor *extractor, request *next, batch *taken)
{
    const size_t pixels = taken->pixels + wh_image_area(next->job->image);
    if (taken->count > 0 && pixels > BATCH_PIXELS)
        return;
    *link_to(extractor, next) = next->next;
    next->taken = true;
    taken->pixels = pixels;
    taken->requests[taken->count] = next;
    taken->jobs[taken->count++] = next->job;
}

/* Returns NULL once another thread has run the job, or else a stream and a batch with it. */
static wh_gpu_stream *wait_for_turn(whorl_extractor *extractor, request *own, batch *taken)
{
    wh_gpu_stream *stream = NULL;
    wh_mutex_lock(&extractor->lock);
    *link_to(extractor, NULL) = own;
    while (!own->done && (own->taken || !(stream = take_stream(extractor, BATCH_STREAMS))))
        wh_condition_wait(&extractor->changed, &extractor->lock);
    if (stream) {
        take_if_room(extractor, own, taken);
        for (request *next = extractor->waiting; next && taken->count < BATCH_IMAGES;
             next = next->next)
            take_if_room(extractor, next, taken);
    }
    wh_mutex_unlock(&extractor->lock);
    return stream;
}

/* A batch that fails, as for lack of memory, is tried again an image at a time. */
static void run_batch(wh_gpu_stream *stream, const batch *taken)
{
    if (taken->count > 1 &&
        wh_adaptive_cuda(stream, taken->jobs, taken->count, NULL, NULL) == WHORL_OK)
        return;
    for (int i = 0; i < taken->count; i++) {
        whorl_error failure;
        if (wh_adaptive_cuda(stream, &taken->jobs[i], 1, NULL, &failure) != WHORL_OK)
            taken->jobs[i]->outcome = failure;
    }
}

whorl_status wh_extractor_submit(whorl_extractor *extractor, wh_enhance_job *job,
                                 whorl_error *error)
{
    request own = {.job = job};
    batch taken = {0};
    wh_gpu_stream *stream = wait_for_turn(extractor, &own, &taken);
    if (stream) {
        run_batch(stream, &taken);
        finish(extractor, stream, taken.requests, taken.count);
    }
    return wh_error_propagate(&job->outcome, error);
}

whorl_status wh_extractor_submit_staged(whorl_extractor *extractor, wh_enhance_job *job,
                                        const wh_stage_callback *callback, whorl_error *error)
{
    wh_gpu_stream *stream = wh_extractor_acquire(extractor);
    const whorl_status status = wh_adaptive_cuda(stream, &job, 1, callback, error);
    wh_extractor_release(extractor, stream);
    return status == WHORL_OK ? wh_error_propagate(&job->outcome, error) : status;
}
