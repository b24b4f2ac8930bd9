#include "gpu/stream.h"

#include <initializer_list>

#include "gpu/cuda.cuh"

namespace
{

constexpr size_t MEGABYTE = 1 << 20;
constexpr size_t MOST_HEADROOM = 128 * MEGABYTE;

struct memory {
    const char *name;
    cudaError_t (*allocate)(void **, size_t);
    cudaError_t (*release)(void *);
};
const memory DEVICE = {"GPU memory", cudaMalloc, cudaFree};
const memory PINNED = {"pinned memory", cudaMallocHost, cudaFreeHost};

void empty(wh_gpu_buffer &buffer, const memory &kind)
{
    if (buffer.bytes)
        kind.release(buffer.bytes);
    buffer = {};
}

whorl_status grow(wh_gpu_buffer &buffer, size_t needed, size_t most_headroom, const memory &kind,
                  whorl_error *error)
{
    if (needed <= buffer.size)
        return WHORL_OK;
    empty(buffer, kind);
    const size_t sizes[] = {needed + min(needed, most_headroom), needed};
    for (const size_t size : sizes) {
        void *bytes;
        const cudaError_t result = kind.allocate(&bytes, size);
        if (result == cudaSuccess)
            buffer = {static_cast<uint8_t *>(bytes), size};
        if (result != cudaErrorMemoryAllocation)
            return wh_cuda_status(result, error);
        cudaGetLastError();
    }
    return wh_fail(error, WHORL_ERR_DEVICE, "CUDA: %zu MB of %s are needed, and are not free",
                   needed / MEGABYTE + 1, kind.name);
}

} // namespace

/* Each step is skipped once done, so that a call after a failure takes up where that one ended. */
whorl_status wh_gpu_stream_open(wh_gpu_stream *stream, size_t pinned, whorl_error *error)
{
    const wh_gpu_scope scope(stream->gpu);
    if (!stream->handle)
        WH_CUDA_TRY(cudaStreamCreateWithFlags(&stream->handle, cudaStreamNonBlocking));
    if (!stream->idle)
        WH_CUDA_TRY(cudaEventCreateWithFlags(&stream->idle,
                                             cudaEventBlockingSync | cudaEventDisableTiming));
    for (cudaEvent_t &mark : stream->marks)
        if (!mark)
            WH_CUDA_TRY(cudaEventCreateWithFlags(&mark, cudaEventDisableTiming));
    return grow(stream->pinned, pinned, 0, PINNED, error);
}

/* Allocating stalls every stream, so take more than is needed where there is more. */
whorl_status wh_gpu_stream_reserve(wh_gpu_stream *stream, size_t device, size_t pinned,
                                   whorl_error *error)
{
    const wh_gpu_scope scope(stream->gpu);
    WH_TRY(wh_gpu_stream_open(stream, 0, error));
    WH_TRY(grow(stream->device, device, MOST_HEADROOM, DEVICE, error));
    return grow(stream->pinned, pinned, MOST_HEADROOM, PINNED, error);
}

whorl_status wh_gpu_stream_keep(wh_gpu_stream *stream, const uint8_t *bytes, size_t size,
                                const uint8_t **copy, whorl_error *error)
{
    const wh_gpu_scope scope(stream->gpu);
    for (wh_gpu_kept &kept : stream->kept) {
        if (!kept.original) {
            WH_CUDA_TRY(cudaMalloc(&kept.copy, size));
            const cudaError_t result =
                cudaMemcpyAsync(kept.copy, bytes, size, cudaMemcpyHostToDevice, stream->handle);
            if (result != cudaSuccess) {
                cudaFree(kept.copy);
                kept = {};
                return wh_cuda_status(result, error);
            }
            kept.original = bytes;
        }
        if (kept.original == bytes) {
            *copy = kept.copy;
            return WHORL_OK;
        }
    }
    return wh_fail(error, WHORL_ERR_LIMIT, "a GPU stream serves at most %d networks", WH_MAX_KEPT);
}

whorl_status wh_gpu_stream_wait(const wh_gpu_stream *stream, whorl_error *error)
{
    const cudaError_t launched = cudaGetLastError();
    WH_CUDA_TRY(cudaStreamSynchronize(stream->handle));
    return wh_cuda_status(launched, error);
}

whorl_status wh_gpu_stream_sleep(const wh_gpu_stream *stream, whorl_error *error)
{
    WH_CUDA_TRY(cudaEventRecord(stream->idle, stream->handle));
    return wh_cuda_status(cudaEventSynchronize(stream->idle), error);
}

void wh_gpu_stream_free_pinned(wh_gpu_stream *stream)
{
    empty(stream->pinned, PINNED);
}

void wh_gpu_stream_close(wh_gpu_stream *stream)
{
    if (!stream->handle)
        return;
    const wh_gpu_scope scope(stream->gpu);
    empty(stream->device, DEVICE);
    empty(stream->pinned, PINNED);
    for (const wh_gpu_kept &kept : stream->kept)
        if (kept.copy)
            cudaFree(kept.copy);
    for (const cudaEvent_t event : {stream->idle, stream->marks[0], stream->marks[1]})
        if (event)
            cudaEventDestroy(event);
    cudaStreamDestroy(stream->handle);
    *stream = {stream->gpu};
}
