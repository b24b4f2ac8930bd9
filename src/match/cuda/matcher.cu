#include "match/cuda/matcher.h"

#include <algorithm>
#include <mutex>
#include <new>

#include "gpu/cuda.cuh"
#include "gpu/stream.h"
#include "match/cuda/kernels.cuh"
#include "match/matcher.h"
#include "match/score.h"

namespace
{

constexpr size_t MEGABYTE = 1 << 20;
constexpr size_t MIN_MEMORY = 8 * MEGABYTE;
constexpr size_t MAX_BATCH_BYTES = 64 * MEGABYTE;
constexpr size_t MAX_PROBE_BYTES = MEGABYTE;
constexpr size_t WEIGHTS_BYTES = WH_GPU_BATCH * sizeof(float);

struct slot_state {
    wh_gpu_batch pinned; /* in the stream's buffer */
    uint8_t *batch, *scratch;
    float *weights;
    wh_gpu_stream stream;
};

} // namespace

struct wh_gpu_matcher {
    wh_gpu gpu;
    std::mutex turn;
    uint8_t *memory; /* one allocation, which the rest point into */
    uint8_t *probe_arrays;
    size_t scratch_size; /* of each slot */
    slot_state slots[WH_GPU_SLOTS];

    /* Of the probe in hand. */
    const whorl_probe *probe;
    wh_match_job job;
};

namespace
{

whorl_status allocate(wh_gpu_matcher *matcher, size_t memory, whorl_error *error)
{
    WH_CUDA_TRY(cudaMalloc(&matcher->memory, memory));
    wh_bump bump = {reinterpret_cast<uintptr_t>(matcher->memory)};
    matcher->probe_arrays = WH_BUMP_ALLOC(&bump, uint8_t, MAX_PROBE_BYTES);
    for (slot_state &slot : matcher->slots) {
        slot.pinned.capacity = std::min(MAX_BATCH_BYTES, memory / 8);
        slot.batch = WH_BUMP_ALLOC(&bump, uint8_t, slot.pinned.capacity);
        slot.weights = WH_BUMP_ALLOC(&bump, float, WH_GPU_BATCH);
        slot.stream.gpu = matcher->gpu;
        WH_TRY(wh_gpu_stream_open(&slot.stream, WEIGHTS_BYTES + slot.pinned.capacity, error));
        slot.pinned.weights = reinterpret_cast<float *>(slot.stream.pinned.bytes);
        slot.pinned.bytes = slot.stream.pinned.bytes + WEIGHTS_BYTES;
    }
    const size_t left = reinterpret_cast<uintptr_t>(matcher->memory + memory) - bump.next;
    matcher->scratch_size = left / WH_GPU_SLOTS / WH_BUMP_ALIGNMENT * WH_BUMP_ALIGNMENT;
    for (slot_state &slot : matcher->slots)
        slot.scratch = WH_BUMP_ALLOC(&bump, uint8_t, matcher->scratch_size);
    return WHORL_OK;
}

int most_minutiae(const wh_gpu_batch &batch, int print_count)
{
    const auto *prints = reinterpret_cast<const wh_gpu_print *>(batch.bytes);
    int most = 0;
    for (int i = 0; i < print_count; i++)
        most = std::max<int>(most, prints[i].minutia_count);
    return most;
}

} // namespace

whorl_status wh_gpu_matcher_open(wh_gpu gpu, size_t memory, wh_gpu_matcher **matcher,
                                 whorl_error *error)
{
    *matcher = nullptr;
    if (memory < MIN_MEMORY)
        return WHORL_OK;
    auto *opened = new (std::nothrow) wh_gpu_matcher();
    if (!opened)
        return wh_fail_memory(error);
    opened->gpu = gpu;
    const wh_gpu_scope scope(gpu);
    const whorl_status status = allocate(opened, memory, error);
    if (status == WHORL_OK)
        *matcher = opened;
    else
        wh_gpu_matcher_close(opened);
    return status;
}

void wh_gpu_matcher_close(wh_gpu_matcher *matcher)
{
    if (!matcher)
        return;
    for (slot_state &slot : matcher->slots)
        wh_gpu_stream_close(&slot.stream);
    cudaFree(matcher->memory);
    delete matcher;
}

bool wh_gpu_matcher_takes(const wh_gpu_matcher *matcher, const whorl_probe *probe)
{
    return probe->descriptors.count <= WH_GPU_MAX_MINUTIAE &&
           probe->arrays.size <= MAX_PROBE_BYTES &&
           wh_match_scratch_size(probe, WH_GPU_MAX_MINUTIAE) <= matcher->scratch_size;
}

whorl_status wh_gpu_matcher_begin(wh_gpu_matcher *matcher, const whorl_probe *probe,
                                  whorl_error *error)
{
    matcher->turn.lock();
    const wh_gpu_scope scope(matcher->gpu);
    matcher->probe = probe;
    matcher->job.probe = wh_probe_moved(probe, reinterpret_cast<uintptr_t>(matcher->probe_arrays));
    for (const wh_content print : {WH_MINUTIAE_ALONE, WH_WITH_MAP, WH_WITH_EMBEDDINGS})
        std::copy_n(wh_term_weights(wh_template_content(probe->features), print), WH_SCORE_TERMS,
                    matcher->job.term_weights[print]);
    /* Both streams need the probe, so neither may start before it is there. */
    const cudaStream_t stream = matcher->slots[0].stream.handle;
    WH_CUDA_TRY(cudaMemcpyAsync(matcher->probe_arrays, probe->arrays.data, probe->arrays.size,
                                cudaMemcpyHostToDevice, stream));
    return wh_cuda_status(cudaStreamSynchronize(stream), error);
}

void wh_gpu_matcher_end(wh_gpu_matcher *matcher)
{
    for (slot_state &slot : matcher->slots)
        cudaStreamSynchronize(slot.stream.handle);
    matcher->turn.unlock();
}

wh_gpu_batch wh_gpu_matcher_slot(const wh_gpu_matcher *matcher, int slot)
{
    return matcher->slots[slot].pinned;
}

whorl_status wh_gpu_matcher_submit(wh_gpu_matcher *matcher, int slot, int print_count, size_t size,
                                   whorl_error *error)
{
    const wh_gpu_scope scope(matcher->gpu);
    const slot_state &own = matcher->slots[slot];
    wh_match_job &job = matcher->job;
    job.batch = own.batch;
    job.print_count = print_count;
    job.weights = own.weights;
    job.scratch = own.scratch;
    job.scratch_size = matcher->scratch_size;
    job.print_scratch_size =
        wh_match_scratch_size(matcher->probe, most_minutiae(own.pinned, print_count));

    WH_CUDA_TRY(cudaMemcpyAsync(own.batch, own.pinned.bytes, size, cudaMemcpyHostToDevice,
                                own.stream.handle));
    WH_CUDA_TRY(wh_launch_matcher(job, own.stream.handle));
    return wh_cuda_status(cudaMemcpyAsync(own.pinned.weights, own.weights,
                                          print_count * sizeof(float), cudaMemcpyDeviceToHost,
                                          own.stream.handle),
                          error);
}

whorl_status wh_gpu_matcher_wait(wh_gpu_matcher *matcher, int slot, whorl_error *error)
{
    return wh_cuda_status(cudaStreamSynchronize(matcher->slots[slot].stream.handle), error);
}
