#include "match/card.h"

#include <algorithm>
#include <mutex>
#include <new>

#include "gpu/cuda.h"
#include "match/matcher.h"
#include "match/score.h"
#include "match/warps.cuh"

namespace
{

constexpr size_t MEGABYTE = 1 << 20;
constexpr size_t MIN_MEMORY = 8 * MEGABYTE;
constexpr size_t MAX_BATCH_BYTES = 24 * MEGABYTE;
constexpr size_t MAX_PROBE_BYTES = MEGABYTE;

struct slot_state {
    wh_card_batch pinned;
    uint8_t *batch, *scratch;
    float *weights;
    cudaStream_t stream;
};

} // namespace

struct wh_card {
    std::mutex turn;
    uint8_t *memory; /* one allocation, which the rest point into */
    uint8_t *probe_arrays;
    size_t scratch_size; /* of each slot */
    slot_state slots[WH_CARD_SLOTS];

    /* Of the probe in hand. */
    const whorl_probe *probe;
    wh_warp_job job;
};

namespace
{

whorl_status allocate(wh_card *card, size_t memory, whorl_error *error)
{
    WH_CUDA_TRY(cudaMalloc(&card->memory, memory));
    wh_bump bump = {reinterpret_cast<uintptr_t>(card->memory)};
    card->probe_arrays = WH_BUMP_ALLOC(&bump, uint8_t, MAX_PROBE_BYTES);
    for (slot_state &slot : card->slots) {
        slot.pinned.capacity = std::min(MAX_BATCH_BYTES, memory / 8);
        slot.batch = WH_BUMP_ALLOC(&bump, uint8_t, slot.pinned.capacity);
        slot.weights = WH_BUMP_ALLOC(&bump, float, WH_CARD_BATCH);
        WH_CUDA_TRY(cudaMallocHost(&slot.pinned.bytes, slot.pinned.capacity));
        WH_CUDA_TRY(cudaMallocHost(&slot.pinned.weights, WH_CARD_BATCH * sizeof(float)));
        WH_CUDA_TRY(cudaStreamCreateWithFlags(&slot.stream, cudaStreamNonBlocking));
    }
    const size_t left = reinterpret_cast<uintptr_t>(card->memory + memory) - bump.next;
    card->scratch_size = left / WH_CARD_SLOTS / WH_BUMP_ALIGNMENT * WH_BUMP_ALIGNMENT;
    for (slot_state &slot : card->slots)
        slot.scratch = WH_BUMP_ALLOC(&bump, uint8_t, card->scratch_size);
    return WHORL_OK;
}

int most_minutiae(const wh_card_batch &batch, int print_count)
{
    const auto *prints = reinterpret_cast<const wh_card_print *>(batch.bytes);
    int most = 0;
    for (int i = 0; i < print_count; i++)
        most = std::max<int>(most, prints[i].minutia_count);
    return most;
}

} // namespace

whorl_status wh_card_open(size_t memory, wh_card **card, whorl_error *error)
{
    *card = nullptr;
    if (memory < MIN_MEMORY)
        return WHORL_OK;
    auto *opened = new (std::nothrow) wh_card();
    if (!opened)
        return wh_fail_memory(error);
    const whorl_status status = allocate(opened, memory, error);
    if (status == WHORL_OK)
        *card = opened;
    else
        wh_card_close(opened);
    return status;
}

void wh_card_close(wh_card *card)
{
    if (!card)
        return;
    for (slot_state &slot : card->slots) {
        if (slot.stream)
            cudaStreamDestroy(slot.stream);
        cudaFreeHost(slot.pinned.bytes);
        cudaFreeHost(slot.pinned.weights);
    }
    cudaFree(card->memory);
    delete card;
}

bool wh_card_takes(const wh_card *card, const whorl_probe *probe)
{
    return card && probe->shape.count <= WH_CARD_MAX_MINUTIAE &&
           probe->arrays.size <= MAX_PROBE_BYTES &&
           wh_match_scratch_size(probe, WH_CARD_MAX_MINUTIAE) <= card->scratch_size;
}

whorl_status wh_card_begin(wh_card *card, const whorl_probe *probe, whorl_error *error)
{
    card->turn.lock();
    card->probe = probe;
    card->job.probe = wh_probe_moved(probe, reinterpret_cast<uintptr_t>(card->probe_arrays));
    for (int has_map = 0; has_map < 2; has_map++)
        std::copy_n(wh_clue_weights(probe->features->map, has_map), WH_CLUES,
                    card->job.clue_weights[has_map]);
    /* Both streams need the probe, so neither may start before it is there. */
    const cudaStream_t stream = card->slots[0].stream;
    WH_CUDA_TRY(cudaMemcpyAsync(card->probe_arrays, probe->arrays.data, probe->arrays.size,
                                cudaMemcpyHostToDevice, stream));
    return wh_cuda_status(cudaStreamSynchronize(stream), error);
}

void wh_card_end(wh_card *card)
{
    for (slot_state &slot : card->slots)
        cudaStreamSynchronize(slot.stream);
    card->turn.unlock();
}

wh_card_batch wh_card_slot(const wh_card *card, int slot)
{
    return card->slots[slot].pinned;
}

whorl_status wh_card_submit(wh_card *card, int slot, int print_count, size_t size,
                            whorl_error *error)
{
    const slot_state &own = card->slots[slot];
    wh_warp_job &job = card->job;
    job.batch = own.batch;
    job.print_count = print_count;
    job.weights = own.weights;
    job.scratch = own.scratch;
    job.scratch_size = card->scratch_size;
    job.print_scratch_size =
        wh_match_scratch_size(card->probe, most_minutiae(own.pinned, print_count));

    WH_CUDA_TRY(
        cudaMemcpyAsync(own.batch, own.pinned.bytes, size, cudaMemcpyHostToDevice, own.stream));
    WH_CUDA_TRY(wh_launch_warps(job, own.stream));
    return wh_cuda_status(cudaMemcpyAsync(own.pinned.weights, own.weights,
                                          print_count * sizeof(float), cudaMemcpyDeviceToHost,
                                          own.stream),
                          error);
}

whorl_status wh_card_wait(wh_card *card, int slot, whorl_error *error)
{
    return wh_cuda_status(cudaStreamSynchronize(card->slots[slot].stream), error);
}
