/* Sharing out the card's memory, and pinning what must be streamed. */
#include <algorithm>
#include <new>
#include <stdlib.h>

#include "screen/cuda/index.cuh"

namespace
{

constexpr size_t KILOBYTE = 1 << 10;
/* Large enough that starting a kernel or a copy costs next to nothing. */
constexpr size_t MAX_CHUNK_SIZE = 256 << 20;
/* A chunk, and the panels, each take at most this fraction of the memory. */
constexpr size_t SHARE = 5;
constexpr size_t MAX_PANEL_CAPACITY = 32 * WH_MAX_PANELS;

/* Points the arrays into `memory`, and returns how much of it they take. */
size_t lay_out(wh_gpu_index &card)
{
    size_t size = 0;
    const auto place = [&](auto *&array, size_t count) {
        array = reinterpret_cast<decltype(+array)>(reinterpret_cast<uintptr_t>(card.memory) + size);
        size += wh_chunk_aligned(count * sizeof *array);
    };
    size_t resident_size = 0;
    for (size_t i = 0; i < card.resident_count; i++)
        resident_size += wh_chunk_lay_out(&card.plan.chunks[i]).size;
    place(card.resident, resident_size);
    for (wh_gpu_lane &lane : card.lanes) {
        place(lane.buffer, card.resident_count < card.plan.count ? card.plan.max_size : 0);
        place(lane.scores, card.plan.max_prints);
    }
    place(card.panels, card.panel_capacity);
    return size;
}

/* Keeps as many chunks resident as `memory` allows. */
whorl_status share_out(wh_gpu_index &card, const wh_sketches *parts, size_t memory,
                       whorl_error *error)
{
    wh_chunks_free(&card.plan);
    if (!wh_chunks_plan(parts, card.part_count, std::min(MAX_CHUNK_SIZE, memory / SHARE),
                        &card.plan))
        return wh_fail_memory(error);
    card.panel_capacity = int(
        std::clamp(memory / SHARE / sizeof(wh_panel), size_t(WH_MAX_PANELS), MAX_PANEL_CAPACITY));
    card.resident_count = card.plan.count;
    if (lay_out(card) <= memory)
        return WHORL_OK;

    card.resident_count = 0;
    size_t size = lay_out(card);
    if (size > memory)
        return wh_fail(error, WHORL_ERR_DEVICE,
                       "too little GPU memory is allowed or free: %zu kB are left for screening; "
                       "allow at least 2 MB in all, or use the CPU",
                       memory / KILOBYTE);
    for (; card.resident_count < card.plan.count; card.resident_count++) {
        size += wh_chunk_lay_out(&card.plan.chunks[card.resident_count]).size;
        if (size > memory)
            break;
    }
    return WHORL_OK;
}

/* Another program may take memory at any moment, so a refusal is met by asking for less. */
whorl_status allocate(wh_gpu_index &card, const wh_sketches *parts, size_t memory,
                      whorl_error *error)
{
    for (;; memory = card.memory_size / 2) {
        WH_TRY(share_out(card, parts, memory, error));
        card.memory_size = lay_out(card);
        uint8_t *granted = nullptr;
        const cudaError_t result = cudaMalloc(&granted, card.memory_size);
        if (result != cudaErrorMemoryAllocation) {
            WH_CUDA_TRY(result);
            card.memory = granted;
            lay_out(card);
            return WHORL_OK;
        }
        cudaGetLastError();
    }
}

/* Locks a part's minutiae where they lie, so that the card can fetch them itself. A mapped file
 * can only be locked for reading, which not every system offers. What is refused, or another
 * searcher has locked, goes through the stages instead. */
void *pin(const wh_sketches &part)
{
    const size_t count = part.first[part.print_count];
    void *start = const_cast<wh_sketch *>(part.sketches);
    const size_t size = uintptr_t(part.places + count) - uintptr_t(start);
    cudaPointerAttributes known = {};
    if (wh_cuda_status(cudaPointerGetAttributes(&known, start), nullptr) == WHORL_OK &&
        known.type == cudaMemoryTypeHost)
        return nullptr;
    for (const unsigned flags : {cudaHostRegisterReadOnly, cudaHostRegisterDefault})
        if (wh_cuda_status(cudaHostRegister(start, size, flags), nullptr) == WHORL_OK)
            return start;
    return nullptr;
}

void release_stages(wh_gpu_index &card)
{
    for (wh_gpu_lane &lane : card.lanes) {
        if (lane.stage)
            cudaFreeHost(lane.stage);
        lane.stage = nullptr;
    }
}

whorl_status prepare(wh_gpu_index &card, const wh_sketches *parts, size_t memory,
                     whorl_error *error)
{
    card.pinned = static_cast<void **>(calloc(card.part_count + 1, sizeof *card.pinned));
    if (!card.pinned)
        return wh_fail_memory(error);
    WH_TRY(allocate(card, parts, memory, error));
    for (wh_gpu_lane &lane : card.lanes) {
        WH_CUDA_TRY(cudaStreamCreateWithFlags(&lane.stream, cudaStreamNonBlocking));
        WH_CUDA_TRY(
            cudaEventCreateWithFlags(&lane.idle, cudaEventBlockingSync | cudaEventDisableTiming));
        WH_CUDA_TRY(cudaMallocHost(&lane.stage, card.plan.max_size + 1));
    }
    WH_TRY(wh_gpu_index_upload(card, error));
    if (card.resident_count == card.plan.count)
        release_stages(card);
    else
        for (size_t i = card.plan.chunks[card.resident_count].pieces->part; i < card.part_count;
             i++)
            card.pinned[i] = pin(parts[i]);
    return WHORL_OK;
}

void close_card(void *state)
{
    auto *card = static_cast<wh_gpu_index *>(state);
    release_stages(*card);
    for (const wh_gpu_lane &lane : card->lanes) {
        if (lane.idle)
            cudaEventDestroy(lane.idle);
        if (lane.stream)
            cudaStreamDestroy(lane.stream);
    }
    for (size_t i = 0; card->pinned && i < card->part_count; i++)
        if (card->pinned[i])
            cudaHostUnregister(card->pinned[i]);
    cudaFree(card->memory);
    cudaGetLastError(); /* a failure to let go must not be blamed on later work */
    free(card->pinned);
    wh_chunks_free(&card->plan);
    delete card;
}

void *allocate_pinned(size_t size)
{
    void *memory = nullptr;
    return wh_cuda_status(cudaMallocHost(&memory, size), nullptr) == WHORL_OK ? memory : nullptr;
}

void release_pinned(void *memory)
{
    wh_cuda_status(cudaFreeHost(memory), nullptr);
}

void describe(const wh_gpu_index &card, wh_backend *backend)
{
    backend->device_bytes = card.memory_size;
    for (size_t i = card.resident_count; i < card.plan.count; i++) {
        const wh_chunk &chunk = card.plan.chunks[i];
        const size_t size = wh_chunk_lay_out(&chunk).size;
        backend->streamed_bytes += size;
        backend->staged_bytes += wh_gpu_index_is_pinned(card, chunk) ? 0 : size;
    }
}

} // namespace

whorl_status wh_backend_open_cuda(const wh_sketches *parts, size_t part_count, size_t memory,
                                  wh_backend *backend, whorl_error *error)
{
    *backend = {};
    WH_TRY(wh_cuda_find(backend->name, error));
    auto *card = new (std::nothrow) wh_gpu_index();
    if (!card)
        return wh_fail_memory(error);
    card->part_count = part_count;
    const whorl_status status = prepare(*card, parts, memory, error);
    if (status != WHORL_OK) {
        close_card(card);
        return status;
    }
    describe(*card, backend);
    backend->state = card;
    backend->screen = wh_gpu_index_screen;
    backend->close = close_card;
    backend->allocate = allocate_pinned;
    backend->release = release_pinned;
    return WHORL_OK;
}
