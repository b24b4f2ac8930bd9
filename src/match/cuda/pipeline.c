#include "match/cuda/pipeline.h"

#include <stdatomic.h>
#include <string.h>

#include "base/cpu.h"
#include "base/error.h"
#include "match/score.h"
#include "os/clock.h"
#include "template/encoding.h"

enum {
    /* A GPU waits for its first batch, so that one is small. */
    FIRST_BATCH = WH_GPU_BATCH / 8,
    PRINT_ALIGNMENT = alignof(wh_embedding),
    TABLE_SIZE = WH_GPU_BATCH * sizeof(wh_gpu_print),
};

/* A slot, and what the host keeps of a batch while the GPU has it. */
typedef struct inflight_batch {
    wh_gpu_matcher *matcher;
    int slot;
    size_t first;
    int count;
} inflight_batch;

/* The room that a print may need in a batch; 0 if it is not to be sent. */
static size_t room_for(const wh_pass *pass, size_t number, size_t capacity)
{
    const size_t room =
        wh_template_arrays_bound(pass->encoded(pass->list, number).size) + PRINT_ALIGNMENT;
    return pass->scores[number] == WH_WANTED && room <= capacity - TABLE_SIZE ? room : 0;
}

/* How many prints from the next on are sure to fit. */
static int batch_length(const wh_pass *pass, size_t capacity, int most)
{
    int count = 0;
    for (size_t size = TABLE_SIZE; pass->next + (size_t)count < pass->count && count < most;
         count++) {
        size += room_for(pass, pass->next + (size_t)count, capacity);
        if (size > capacity)
            break;
    }
    return count;
}

/* Threads take their room from `*used` as they go, so that no more is sent than is needed. */
static wh_gpu_print unpack(wh_span encoded, bool with_embeddings, uint8_t *batch,
                           atomic_size_t *used)
{
    wh_template_parts parts;
    if (wh_template_find_parts(encoded.data, encoded.size, &parts, NULL) != WHORL_OK ||
        parts.minutia_count > WH_GPU_MAX_MINUTIAE)
        return (wh_gpu_print){0};
    const size_t embedded = with_embeddings && parts.embeddings ? parts.minutia_count : 0;
    const size_t minutiae_at = embedded * sizeof(wh_embedding);
    const size_t map_at = minutiae_at + parts.minutia_count * sizeof(wh_minutia);
    const size_t map_size =
        (size_t)parts.map_columns * (size_t)parts.map_rows * sizeof(wh_map_cell);
    const size_t size =
        (map_at + map_size + PRINT_ALIGNMENT - 1) / PRINT_ALIGNMENT * PRINT_ALIGNMENT;
    const size_t offset = (*used += size) - size;
    if (!wh_template_decode_minutiae(&parts, (wh_minutia *)(batch + offset + minutiae_at)))
        return (wh_gpu_print){0};
    if (embedded)
        memcpy(batch + offset, parts.embeddings, minutiae_at);
    memcpy(batch + offset + map_at, parts.map, map_size);
    return (wh_gpu_print){(uint32_t)offset, (uint16_t)parts.minutia_count,
                          (uint16_t)parts.map_columns, (uint16_t)parts.map_rows,
                          (uint16_t)embedded};
}

static whorl_status send(wh_pass *pass, int most, inflight_batch *sent, whorl_error *error)
{
    const wh_gpu_batch batch = wh_gpu_matcher_slot(sent->matcher, sent->slot);
    wh_gpu_print *prints = (wh_gpu_print *)batch.bytes;
    sent->first = pass->next;
    sent->count = batch_length(pass, batch.capacity, most);
    pass->next += (size_t)sent->count;
    atomic_size_t used = TABLE_SIZE;
#pragma omp parallel for schedule(dynamic, 16) num_threads(wh_thread_count(pass->threads))
    for (int i = 0; i < sent->count; i++) {
        const size_t number = sent->first + (size_t)i;
        prints[i] = room_for(pass, number, batch.capacity)
                        ? unpack(pass->encoded(pass->list, number),
                                 pass->probe->features->embeddings, batch.bytes, &used)
                        : (wh_gpu_print){0};
    }
    return wh_gpu_matcher_submit(sent->matcher, sent->slot, sent->count, used, error);
}

static whorl_status receive(const wh_pass *pass, inflight_batch *sent, whorl_error *error)
{
    if (sent->count == 0)
        return WHORL_OK;
    WH_TRY(wh_gpu_matcher_wait(sent->matcher, sent->slot, error));
    const wh_gpu_batch batch = wh_gpu_matcher_slot(sent->matcher, sent->slot);
    const wh_gpu_print *prints = (const wh_gpu_print *)batch.bytes;
    for (int i = 0; i < sent->count; i++)
        if (prints[i].minutia_count)
            pass->scores[sent->first + (size_t)i] = wh_calibrate(batch.weights[i]);
    const size_t done = sent->first + (size_t)sent->count;
    sent->count = 0;
    return wh_progress(pass->progress, done, pass->count, error);
}

static whorl_status run(const wh_gpu_matchers *gpus, wh_pass *pass, whorl_error *error)
{
    const int slots = gpus->count * (pass->in_step ? 1 : WH_GPU_SLOTS);
    inflight_batch inflight[WHORL_MAX_GPUS * WH_GPU_SLOTS] = {{0}};
    for (int i = 0; i < slots; i++)
        inflight[i] = (inflight_batch){gpus->items[i % gpus->count], .slot = i / gpus->count};
    int turn = 0;
    do {
        inflight_batch *next = &inflight[turn % slots];
        WH_TRY(receive(pass, next, error));
        WH_TRY(send(pass, turn++ < gpus->count ? FIRST_BATCH : WH_GPU_BATCH, next, error));
    } while (pass->next < pass->count && !wh_is_past(pass->deadline));
    for (int i = 0; i < slots; i++)
        WH_TRY(receive(pass, &inflight[(turn + i) % slots], error));
    return WHORL_OK;
}

whorl_status wh_score_on_gpus(const wh_gpu_matchers *gpus, wh_pass *pass, whorl_error *error)
{
    wh_gpu_matchers able = {0};
    for (int i = 0; i < gpus->count; i++)
        if (wh_gpu_matcher_takes(gpus->items[i], pass->probe))
            able.items[able.count++] = gpus->items[i];
    if (able.count == 0 || pass->next == pass->count) {
        pass->next = pass->count;
        return WHORL_OK;
    }
    /* Searches wait for the GPUs in one order, so two never wait for each other. */
    whorl_status status = WHORL_OK;
    int begun = 0;
    while (begun < able.count && status == WHORL_OK)
        status = wh_gpu_matcher_begin(able.items[begun++], pass->probe, error);
    if (status == WHORL_OK)
        status = run(&able, pass, error);
    while (begun > 0)
        wh_gpu_matcher_end(able.items[--begun]);
    return status;
}
