#include "search/searcher.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/device.h"
#include "base/numeric.h"

enum {
    /* With fewer prints, the CPU has finished several searches before the card has started. */
    MIN_PRINTS_FOR_GPU = 500000,

    MAX_SCORER_MEMORY = 1 << 30,
    /* The driver needs some of the card itself, for kernels and their stacks. */
    DRIVER_MEMORY = 1 << 30,

    MAX_SPARE_SCORES = 64,
};

struct wh_spare_scores {
    uint16_t *slots[MAX_SPARE_SCORES]; /* changed atomically */
};

/* The matcher gets up to half of the memory, and the screen the rest. */
static whorl_status open_card(const wh_sketches *parts, size_t cap, whorl_searcher *searcher,
                              whorl_error *error)
{
    size_t memory;
    WH_TRY(wh_cuda_free_memory(&memory, error));
    memory -= wh_min_size(DRIVER_MEMORY, memory / 2);
    if (cap)
        memory = wh_min_size(memory, cap);
    const size_t for_scorer = wh_min_size(MAX_SCORER_MEMORY, memory / 2);
    WH_TRY(wh_card_open(for_scorer, &searcher->matcher, error));
    const whorl_status status = wh_backend_open_cuda(
        parts, searcher->index->segment_count, memory - for_scorer, &searcher->backend, error);
    searcher->on_gpu = status == WHORL_OK;
    searcher->scorer_memory = searcher->on_gpu ? for_scorer : 0;
    if (!searcher->on_gpu) {
        wh_card_close(searcher->matcher);
        searcher->matcher = NULL;
    }
    return status;
}

static whorl_status open_backend(const wh_sketches *parts, const whorl_searcher_options *options,
                                 whorl_searcher *searcher, whorl_error *error)
{
    const size_t count = searcher->index->segment_count;
    WH_TRY(wh_device_check_cuda(options->device, error));
    if (options->device == WHORL_DEVICE_CUDA)
        return open_card(parts, options->gpu_memory, searcher, error);
    if (options->device == WHORL_DEVICE_AUTO &&
        searcher->index->print_count >= MIN_PRINTS_FOR_GPU &&
        open_card(parts, options->gpu_memory, searcher, NULL) == WHORL_OK)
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
    WH_TRY(wh_cluster_total(settings.cluster, &total_prints, error));

    *searcher = calloc(1, sizeof **searcher);
    wh_sketches *parts = calloc(index->segment_count + 1, sizeof *parts);
    struct wh_spare_scores *spare = calloc(1, sizeof *spare);
    whorl_status status = *searcher && parts && spare ? WHORL_OK : wh_fail_memory(error);
    if (status == WHORL_OK) {
        for (size_t i = 0; i < index->segment_count; i++)
            parts[i] = index->segments[i].sketches;
        (*searcher)->index = index;
        (*searcher)->cluster = settings.cluster;
        (*searcher)->total_prints = total_prints;
        (*searcher)->spare = spare;
        status = open_backend(parts, &settings, *searcher, error);
    }
    free(parts);
    if (status != WHORL_OK) {
        free(spare);
        free(*searcher);
        *searcher = NULL;
    }
    return status;
}

void whorl_searcher_free(whorl_searcher *searcher)
{
    if (!searcher)
        return;
    for (size_t i = 0; i < MAX_SPARE_SCORES; i++)
        if (searcher->spare->slots[i])
            searcher->backend.release(searcher->spare->slots[i]);
    free(searcher->spare);
    wh_card_close(searcher->matcher);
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
        uint16_t *scores = __atomic_exchange_n(&searcher->spare->slots[i], NULL, __ATOMIC_ACQ_REL);
        if (scores)
            return scores;
    }
    return searcher->backend.allocate((searcher->index->print_count + 1) * sizeof(uint16_t));
}

void wh_searcher_return_scores(const whorl_searcher *searcher, uint16_t *scores)
{
    for (size_t i = 0; i < MAX_SPARE_SCORES && scores; i++)
        scores = __atomic_exchange_n(&searcher->spare->slots[i], scores, __ATOMIC_ACQ_REL);
    if (scores)
        searcher->backend.release(scores);
}
