#include "search/searcher.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/numeric.h"
#include "gpu/list.h"
#include "os/thread.h"

enum {
    /* With fewer prints, the CPU has finished several searches before the GPU has started. */
    MIN_PRINTS_FOR_GPU = 500000,

    MAX_SCORER_MEMORY = 1 << 30,
    /* The driver needs some of the GPU itself, for kernels and their stacks. */
    DRIVER_MEMORY = 1 << 30,

    MAX_SPARE_SCORES = 64,
    ROOM_TO_GROW = 4096, /* in prints, so that few deltas need new memory for scores */
};

/* What searches keep for the next. */
struct wh_searcher_cache {
    uint16_t *scores[MAX_SPARE_SCORES]; /* changed atomically */
    size_t length;                      /* of each */
    wh_mutex lock;                      /* over the people */
    wh_people *people;
};

static wh_sketches *list_sketches(const whorl_index *index, size_t first_segment)
{
    wh_sketches *parts = calloc(index->segment_count - first_segment + 1, sizeof *parts);
    for (size_t i = first_segment; parts && i < index->segment_count; i++)
        parts[i - first_segment] = index->segments[i].sketches;
    return parts;
}

/* A GPU that is listed twice has two shares of its memory. */
static whorl_status memory_for(const wh_gpu_list *gpus, int number, size_t cap, size_t *memory,
                               whorl_error *error)
{
    WH_TRY(wh_gpu_free_memory(gpus->items[number], memory, error));
    size_t shares = 1;
    for (int i = 0; i < gpus->count; i++)
        shares += i != number && gpus->items[i].ordinal == gpus->items[number].ordinal;
    *memory = (*memory - wh_min_size(DRIVER_MEMORY, *memory / 2)) / shares;
    *memory = cap ? wh_min_size(*memory, cap) : *memory;
    return WHORL_OK;
}

static void close_matchers(whorl_searcher *searcher)
{
    for (int i = 0; i < searcher->matchers.count; i++)
        wh_gpu_matcher_close(searcher->matchers.items[i]);
    searcher->matchers.count = 0;
    searcher->scorer_memory = 0;
}

/* On each GPU the matcher gets up to half of the memory, and the screen the rest. */
static whorl_status open_gpus(const wh_gpu_list *gpus, const wh_sketches *parts, size_t cap,
                              whorl_searcher *searcher, whorl_error *error)
{
    size_t memory[WHORL_MAX_GPUS];
    for (int i = 0; i < gpus->count; i++)
        WH_TRY(memory_for(gpus, i, cap, &memory[i], error));
    whorl_status status = WHORL_OK;
    for (int i = 0; i < gpus->count && status == WHORL_OK; i++) {
        const size_t for_scorer = wh_min_size(MAX_SCORER_MEMORY, memory[i] / 2);
        wh_gpu_matcher **matcher = &searcher->matchers.items[searcher->matchers.count];
        status = wh_gpu_matcher_open(gpus->items[i], for_scorer, matcher, error);
        searcher->matchers.count += *matcher != NULL;
        searcher->scorer_memory += for_scorer;
        memory[i] -= for_scorer;
    }
    if (status == WHORL_OK)
        status = wh_backend_open_gpus(gpus, parts, searcher->index->segment_count, memory,
                                      &searcher->backend, error);
    searcher->on_gpu = status == WHORL_OK;
    if (!searcher->on_gpu)
        close_matchers(searcher);
    return status;
}

/* Unless they are named, only as many GPUs as repay their start. */
static whorl_status choose_gpus(const whorl_searcher_options *options, size_t prints,
                                wh_gpu_list *gpus, whorl_error *error)
{
    WH_TRY(wh_gpu_list_resolve(&options->gpus, gpus, error));
    if (options->gpus.count == 0)
        gpus->count = wh_max((int)wh_min_size((size_t)gpus->count, prints / MIN_PRINTS_FOR_GPU), 1);
    return WHORL_OK;
}

static whorl_status open_backend(const wh_sketches *parts, const whorl_searcher_options *options,
                                 whorl_searcher *searcher, whorl_error *error)
{
    const size_t count = searcher->index->segment_count;
    const size_t prints = searcher->index->print_count;
    wh_gpu_list gpus;
    if (options->device == WHORL_DEVICE_CUDA) {
        WH_TRY(choose_gpus(options, prints, &gpus, error));
        return open_gpus(&gpus, parts, options->gpu_memory, searcher, error);
    }
    WH_TRY(wh_device_check_cuda(options->device, error));
    if (options->device == WHORL_DEVICE_AUTO && prints >= MIN_PRINTS_FOR_GPU &&
        choose_gpus(options, prints, &gpus, NULL) == WHORL_OK &&
        open_gpus(&gpus, parts, options->gpu_memory, searcher, NULL) == WHORL_OK)
        return WHORL_OK;
    return wh_backend_open_cpu(parts, count, wh_cpu_features(), &searcher->backend, error);
}

whorl_status whorl_searcher_create(const whorl_index *index, const whorl_searcher_options *options,
                                   whorl_searcher **searcher, whorl_error *error)
{
    *searcher = NULL;
    const whorl_searcher_options settings = options ? *options : (whorl_searcher_options){0};
    size_t total_prints = index->print_count;
    WH_TRY(wh_cluster_check(settings.cluster, error));
    WH_TRY(wh_allreduce_count(settings.cluster, &total_prints, error));

    *searcher = calloc(1, sizeof **searcher);
    wh_sketches *parts = list_sketches(index, 0);
    struct wh_searcher_cache *cache = calloc(1, sizeof *cache);
    whorl_status status = *searcher && parts && cache ? WHORL_OK : wh_fail_memory(error);
    if (status == WHORL_OK) {
        cache->length = index->print_count + 1;
        (*searcher)->index = index;
        (*searcher)->segments_loaded = index->segment_count;
        (*searcher)->cluster = settings.cluster;
        (*searcher)->total_prints = total_prints;
        (*searcher)->cache = cache;
        status = open_backend(parts, &settings, *searcher, error);
    }
    free(parts);
    if (status == WHORL_OK) {
        wh_mutex_init(&cache->lock);
    } else {
        free(cache);
        free(*searcher);
        *searcher = NULL;
    }
    return status;
}

static void release_spare_scores(whorl_searcher *searcher)
{
    for (size_t i = 0; i < MAX_SPARE_SCORES; i++) {
        if (searcher->cache->scores[i])
            searcher->backend.release(searcher->cache->scores[i]);
        searcher->cache->scores[i] = NULL;
    }
}

static void drop_delta(whorl_searcher *searcher)
{
    const wh_backend *backend = &searcher->delta.backend;
    if (backend->close)
        backend->close(backend->state);
    searcher->delta = (wh_searcher_delta){0};
}

whorl_status wh_searcher_apply_delta(whorl_searcher *searcher, const size_t *tombstones,
                                     size_t tombstone_count, whorl_error *error)
{
    const whorl_index *index = searcher->index;
    drop_delta(searcher);
    wh_people_free(searcher->cache->people);
    searcher->cache->people = NULL;
    searcher->delta =
        (wh_searcher_delta){.tombstones = tombstones, .tombstone_count = tombstone_count};
    searcher->total_prints = index->print_count - tombstone_count;
    if (index->print_count >= searcher->cache->length) {
        release_spare_scores(searcher);
        searcher->cache->length = index->print_count + ROOM_TO_GROW;
    }
    const size_t first = searcher->segments_loaded;
    if (first == index->segment_count)
        return WHORL_OK;
    wh_sketches *parts = list_sketches(index, first);
    if (!parts)
        return wh_fail_memory(error);
    searcher->delta.first_added = index->starts[first];
    const whorl_status status = wh_backend_open_cpu(
        parts, index->segment_count - first, wh_cpu_features(), &searcher->delta.backend, error);
    free(parts);
    return status;
}

void whorl_searcher_free(whorl_searcher *searcher)
{
    if (!searcher)
        return;
    drop_delta(searcher);
    release_spare_scores(searcher);
    wh_people_free(searcher->cache->people);
    wh_mutex_destroy(&searcher->cache->lock);
    free(searcher->cache);
    close_matchers(searcher);
    searcher->backend.close(searcher->backend.state);
    free(searcher);
}

size_t whorl_searcher_print_count(const whorl_searcher *searcher)
{
    return searcher->total_prints;
}

const char *whorl_searcher_device_name(const whorl_searcher *searcher)
{
    return searcher->backend.name;
}

uint16_t *wh_searcher_borrow_scores(const whorl_searcher *searcher)
{
    for (size_t i = 0; i < MAX_SPARE_SCORES; i++) {
        uint16_t *scores = __atomic_exchange_n(&searcher->cache->scores[i], NULL, __ATOMIC_ACQ_REL);
        if (scores)
            return scores;
    }
    return searcher->backend.allocate(searcher->cache->length * sizeof(uint16_t));
}

void wh_searcher_return_scores(const whorl_searcher *searcher, uint16_t *scores)
{
    for (size_t i = 0; i < MAX_SPARE_SCORES && scores; i++)
        scores = __atomic_exchange_n(&searcher->cache->scores[i], scores, __ATOMIC_ACQ_REL);
    if (scores)
        searcher->backend.release(scores);
}

whorl_status wh_searcher_people(const whorl_searcher *searcher, int threads,
                                const wh_people **people, whorl_error *error)
{
    struct wh_searcher_cache *cache = searcher->cache;
    wh_mutex_lock(&cache->lock);
    const whorl_status status =
        cache->people
            ? WHORL_OK
            : wh_people_create(searcher->index, searcher->delta.tombstones,
                               searcher->delta.tombstone_count, threads, &cache->people, error);
    *people = cache->people;
    wh_mutex_unlock(&cache->lock);
    return status;
}
