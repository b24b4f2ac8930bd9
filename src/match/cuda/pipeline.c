#include "match/cuda/pipeline.h"

#include <string.h>

#include "base/cpu.h"
#include "base/error.h"
#include "match/score.h"
#include "os/clock.h"
#include "template/encoding.h"

enum {
    /* The GPU waits for the first batch, so that one is small. */
    FIRST_BATCH = WH_GPU_BATCH / 4,
    PRINT_ALIGNMENT = alignof(wh_embedding),
};

/* What the host keeps of a batch while the GPU has it. */
typedef struct inflight_batch {
    size_t first;
    int count;
} inflight_batch;

/* Gives each wanted print from `first` a place in the batch, as far as there is room. */
static size_t plan(const wh_pass *pass, wh_gpu_batch batch, int most, inflight_batch *planned)
{
    wh_gpu_print *prints = (wh_gpu_print *)batch.bytes;
    const size_t start = WH_GPU_BATCH * sizeof *prints;
    size_t size = start;
    int count = 0;
    for (size_t i = planned->first; i < pass->count && count < most; i++, count++) {
        const size_t bound = wh_template_arrays_bound(pass->encoded(pass->list, i).size);
        const bool taken = pass->scores[i] == WH_WANTED && bound <= batch.capacity - start;
        if (taken && size + bound > batch.capacity)
            break;
        prints[count] = (wh_gpu_print){.offset = taken ? (uint32_t)size : 0};
        size += taken ? (bound + PRINT_ALIGNMENT - 1) / PRINT_ALIGNMENT * PRINT_ALIGNMENT : 0;
    }
    planned->count = count;
    return wh_min_size(size, batch.capacity);
}

static uint8_t *append(uint8_t *next, const void *array, size_t size)
{
    return size ? (uint8_t *)memcpy(next, array, size) + size : next;
}

static void unpack(wh_span encoded, wh_gpu_batch batch, wh_gpu_print *print)
{
    whorl_template *features;
    if (whorl_template_decode(encoded.data, encoded.size, &features, NULL) != WHORL_OK)
        return;
    if (features->minutia_count <= WH_GPU_MAX_MINUTIAE) {
        const size_t count = (size_t)features->minutia_count;
        const size_t embedded = features->embeddings ? count : 0;
        const size_t cells = (size_t)features->map_columns * (size_t)features->map_rows;
        uint8_t *next = batch.bytes + print->offset;
        next = append(next, features->embeddings, embedded * sizeof(wh_embedding));
        next = append(next, features->minutiae, count * sizeof(wh_minutia));
        append(next, features->map, cells * sizeof(wh_map_cell));
        *print = (wh_gpu_print){print->offset, (uint16_t)count, (uint16_t)features->map_columns,
                                (uint16_t)features->map_rows, (uint16_t)embedded};
    }
    whorl_template_free(features);
}

static whorl_status send(wh_gpu_matcher *matcher, int slot, const wh_pass *pass,
                         inflight_batch *sent, whorl_error *error)
{
    const wh_gpu_batch batch = wh_gpu_matcher_slot(matcher, slot);
    wh_gpu_print *prints = (wh_gpu_print *)batch.bytes;
    const size_t size = plan(pass, batch, sent->first ? WH_GPU_BATCH : FIRST_BATCH, sent);
#pragma omp parallel for schedule(dynamic, 32) num_threads(wh_thread_count(pass->threads))
    for (int i = 0; i < sent->count; i++)
        if (prints[i].offset)
            unpack(pass->encoded(pass->list, sent->first + (size_t)i), batch, &prints[i]);
    return wh_gpu_matcher_submit(matcher, slot, sent->count, size, error);
}

static whorl_status receive(wh_gpu_matcher *matcher, int slot, const wh_pass *pass,
                            inflight_batch *sent, whorl_error *error)
{
    if (sent->count == 0)
        return WHORL_OK;
    WH_TRY(wh_gpu_matcher_wait(matcher, slot, error));
    const wh_gpu_batch batch = wh_gpu_matcher_slot(matcher, slot);
    const wh_gpu_print *prints = (const wh_gpu_print *)batch.bytes;
    for (int i = 0; i < sent->count; i++)
        if (prints[i].minutia_count)
            pass->scores[sent->first + (size_t)i] = wh_calibrate(batch.weights[i]);
    const size_t done = sent->first + (size_t)sent->count;
    sent->count = 0;
    return wh_progress(pass->progress, done, pass->count, error);
}

static whorl_status run(wh_gpu_matcher *matcher, wh_pass *pass, whorl_error *error)
{
    WH_TRY(wh_gpu_matcher_begin(matcher, pass->probe, error));
    inflight_batch inflight[WH_GPU_SLOTS] = {{0}};
    int slot = 0;
    do {
        WH_TRY(receive(matcher, slot, pass, &inflight[slot], error));
        inflight[slot].first = pass->next;
        WH_TRY(send(matcher, slot, pass, &inflight[slot], error));
        pass->next += (size_t)inflight[slot].count;
        slot = pass->in_step ? slot : !slot;
    } while (pass->next < pass->count && !wh_is_past(pass->deadline));
    WH_TRY(receive(matcher, slot, pass, &inflight[slot], error));
    return receive(matcher, !slot, pass, &inflight[!slot], error);
}

whorl_status wh_score_on_gpu(wh_gpu_matcher *matcher, wh_pass *pass, whorl_error *error)
{
    if (!wh_gpu_matcher_takes(matcher, pass->probe))
        pass->next = pass->count;
    if (pass->next == pass->count)
        return WHORL_OK;
    const whorl_status status = run(matcher, pass, error);
    wh_gpu_matcher_end(matcher);
    return status;
}
