#include "base/lane.h"

#include "base/cuda.h"

namespace
{

constexpr size_t MEGABYTE = 1 << 20;
constexpr size_t MOST_HEADROOM = 128 * MEGABYTE;

struct memory {
    const char *name;
    cudaError_t (*allocate)(void **, size_t);
    cudaError_t (*release)(void *);
};
const memory CARD = {"memory on the card", cudaMalloc, cudaFree};
const memory PINNED = {"pinned memory", cudaMallocHost, cudaFreeHost};

void empty(wh_buffer &buffer, const memory &kind)
{
    if (buffer.bytes)
        kind.release(buffer.bytes);
    buffer = {};
}

/* Allocating stalls every stream, so take more than is needed where there is more. */
whorl_status grow(wh_buffer &buffer, size_t needed, const memory &kind, whorl_error *error)
{
    if (needed <= buffer.size)
        return WHORL_OK;
    empty(buffer, kind);
    const size_t sizes[] = {needed + min(needed, MOST_HEADROOM), needed};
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

whorl_status wh_lane_reserve(wh_lane *lane, size_t card, size_t pinned, whorl_error *error)
{
    if (!lane->stream)
        WH_CUDA_TRY(cudaStreamCreateWithFlags(&lane->stream, cudaStreamNonBlocking));
    WH_TRY(grow(lane->card, card, CARD, error));
    return grow(lane->pinned, pinned, PINNED, error);
}

whorl_status wh_lane_keep(wh_lane *lane, const uint8_t *bytes, size_t size, whorl_error *error)
{
    if (lane->kept)
        return WHORL_OK;
    uint8_t *copy;
    WH_CUDA_TRY(cudaMalloc(&copy, size));
    const cudaError_t result =
        cudaMemcpyAsync(copy, bytes, size, cudaMemcpyHostToDevice, lane->stream);
    if (result == cudaSuccess)
        lane->kept = copy;
    else
        cudaFree(copy);
    return wh_cuda_status(result, error);
}

whorl_status wh_lane_wait(const wh_lane *lane, whorl_error *error)
{
    const cudaError_t launched = cudaGetLastError();
    WH_CUDA_TRY(cudaStreamSynchronize(lane->stream));
    return wh_cuda_status(launched, error);
}

void wh_lane_close(wh_lane *lane)
{
    empty(lane->card, CARD);
    empty(lane->pinned, PINNED);
    if (lane->kept)
        cudaFree(lane->kept);
    if (lane->stream)
        cudaStreamDestroy(lane->stream);
    *lane = {};
}
