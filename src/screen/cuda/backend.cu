/* Sharing out the GPU's memory, and pinning what must be streamed. */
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
constexpr size_t MIN_PANEL_CAPACITY = WH_SCREEN_BASES * WH_MAX_PANELS;
constexpr size_t MAX_PANEL_CAPACITY = 32 * WH_MAX_PANELS;

/* Points the arrays into `memory`, and returns how much of it they take. */
size_t lay_out(wh_gpu_index &index)
{
    size_t size = 0;
    const auto place = [&](auto *&array, size_t count) {
        array =
            reinterpret_cast<decltype(+array)>(reinterpret_cast<uintptr_t>(index.memory) + size);
        size += wh_chunk_aligned(count * sizeof *array);
    };
    size_t resident_size = 0;
    for (size_t i = 0; i < index.resident_count; i++)
        resident_size += wh_chunk_lay_out(&index.plan.chunks[i]).size;
    place(index.resident, resident_size);
    for (wh_scan_slot &slot : index.slots) {
        place(slot.buffer, index.resident_count < index.plan.count ? index.plan.max_size : 0);
        place(slot.scores, index.plan.max_prints *
                               std::clamp<size_t>(index.resident_count, 1, WH_CHUNKS_PER_LAUNCH));
    }
    place(index.panels, index.panel_capacity * WH_GPU_PANEL_SIZE);
    return size;
}

/* Keeps as many chunks resident as `memory` allows. */
whorl_status divide_memory(wh_gpu_index &index, const wh_sketches *parts, size_t memory,
                           whorl_error *error)
{
    wh_chunks_free(&index.plan);
    if (!wh_chunks_plan(parts, index.part_count, std::min(MAX_CHUNK_SIZE, memory / SHARE),
                        &index.plan))
        return wh_fail_memory(error);
    index.panel_capacity =
        int(std::clamp(memory / SHARE / WH_GPU_PANEL_SIZE, MIN_PANEL_CAPACITY, MAX_PANEL_CAPACITY));
    index.resident_count = index.plan.count;
    if (lay_out(index) <= memory)
        return WHORL_OK;

    index.resident_count = 0;
    if (lay_out(index) > memory)
        return wh_fail(error, WHORL_ERR_DEVICE,
                       "too little GPU memory is allowed or free: %zu kB are left for screening; "
                       "allow at least 2 MB in all, or use the CPU",
                       memory / KILOBYTE);
    do
        index.resident_count++;
    while (lay_out(index) <= memory);
    index.resident_count--;
    return WHORL_OK;
}

/* Another program may take memory at any moment, so a refusal is met by asking for less. */
whorl_status allocate(wh_gpu_index &index, const wh_sketches *parts, size_t memory,
                      whorl_error *error)
{
    for (;; memory = index.memory_size / 2) {
        WH_TRY(divide_memory(index, parts, memory, error));
        index.memory_size = lay_out(index);
        uint8_t *granted = nullptr;
        const cudaError_t result = cudaMalloc(&granted, index.memory_size);
        if (result != cudaErrorMemoryAllocation) {
            WH_CUDA_TRY(result);
            index.memory = granted;
            lay_out(index);
            return WHORL_OK;
        }
        cudaGetLastError();
    }
}

/* Locks a part's minutiae where they lie, so that the GPU can fetch them itself. A mapped file
 * can only be locked for reading, which not every system offers. What is refused, or another
 * searcher has locked, goes through the stages instead. */
void *pin(const wh_sketches &part)
{
    void *start = const_cast<wh_sketch *>(part.sketches + part.first[0]);
    const size_t size = uintptr_t(part.places + part.first[part.print_count]) - uintptr_t(start);
    cudaPointerAttributes known = {};
    if (wh_cuda_status(cudaPointerGetAttributes(&known, start), nullptr) == WHORL_OK &&
        known.type == cudaMemoryTypeHost)
        return nullptr;
    for (const unsigned flags : {cudaHostRegisterReadOnly, cudaHostRegisterDefault})
        if (wh_cuda_status(cudaHostRegister(start, size, flags | cudaHostRegisterPortable),
                           nullptr) == WHORL_OK)
            return start;
    return nullptr;
}

whorl_status plan_launches(wh_gpu_index &index, whorl_error *error)
{
    int shared_bytes = 0;
    WH_CUDA_TRY(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin,
                                       index.gpu.ordinal));
    WH_TRY(wh_plan_sketch_launch(shared_bytes, &index.launches[WH_BY_SKETCHES], error));
    return wh_plan_code_launch(&index.launches[WH_BY_CODES], error);
}

whorl_status prepare(wh_gpu_index &index, const wh_sketches *parts, size_t memory,
                     whorl_error *error)
{
    index.pinned = static_cast<void **>(calloc(index.part_count + 1, sizeof *index.pinned));
    if (!index.pinned)
        return wh_fail_memory(error);
    WH_TRY(plan_launches(index, error));
    WH_TRY(allocate(index, parts, memory, error));
    for (wh_scan_slot &slot : index.slots) {
        slot.stream.gpu = index.gpu;
        WH_TRY(wh_gpu_stream_open(&slot.stream, index.plan.max_size + 1, error));
    }
    WH_TRY(wh_gpu_index_upload(index, error));
    if (index.resident_count == index.plan.count)
        for (wh_scan_slot &slot : index.slots)
            wh_gpu_stream_free_pinned(&slot.stream);
    else
        for (size_t i = index.plan.chunks[index.resident_count].pieces->part; i < index.part_count;
             i++)
            index.pinned[i] = pin(parts[i]);
    return WHORL_OK;
}

void close_index(void *state)
{
    auto *index = static_cast<wh_gpu_index *>(state);
    for (wh_scan_slot &slot : index->slots)
        wh_gpu_stream_close(&slot.stream);
    for (size_t i = 0; index->pinned && i < index->part_count; i++)
        if (index->pinned[i])
            cudaHostUnregister(index->pinned[i]);
    cudaFree(index->memory);
    cudaGetLastError(); /* a failure to let go must not be blamed on later work */
    free(index->pinned);
    wh_chunks_free(&index->plan);
    delete index;
}

void *allocate_pinned(size_t size)
{
    void *memory = nullptr;
    wh_cuda_status(cudaHostAlloc(&memory, size, cudaHostAllocPortable), nullptr);
    return memory;
}

void release_pinned(void *memory)
{
    wh_cuda_status(cudaFreeHost(memory), nullptr);
}

void describe(const wh_gpu_index &index, wh_backend *backend)
{
    backend->device_bytes = index.memory_size;
    for (size_t i = index.resident_count; i < index.plan.count; i++) {
        const wh_chunk &chunk = index.plan.chunks[i];
        const size_t size = wh_chunk_lay_out(&chunk).size;
        backend->streamed_bytes += size;
        backend->staged_bytes += wh_gpu_index_is_pinned(index, chunk) ? 0 : size;
    }
}

} // namespace

whorl_status wh_backend_open_cuda(wh_gpu gpu, const wh_sketches *parts, size_t part_count,
                                  size_t memory, wh_backend *backend, whorl_error *error)
{
    *backend = {};
    WH_TRY(wh_gpu_find(gpu, backend->name, error));
    const wh_gpu_scope scope(gpu);
    auto *index = new (std::nothrow) wh_gpu_index();
    if (!index)
        return wh_fail_memory(error);
    index->gpu = gpu;
    index->part_count = part_count;
    const whorl_status status = prepare(*index, parts, memory, error);
    if (status != WHORL_OK) {
        close_index(index);
        return status;
    }
    describe(*index, backend);
    backend->state = index;
    backend->screen = wh_gpu_index_screen;
    backend->close = close_index;
    backend->allocate = allocate_pinned;
    backend->release = release_pinned;
    return WHORL_OK;
}
