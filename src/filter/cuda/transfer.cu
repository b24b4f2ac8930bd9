/* To the GPU and back. The driver copies ordinary memory with one thread, so bands of rows go
 * through two pinned buffers instead: threads fill one while the other travels. */
#include "filter/cuda/convolve.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "gpu/cuda.cuh"
#include "image/raster.h"

struct wh_staging_buffers {
    cudaStream_t stream;
    cudaEvent_t copied[2];
    uint8_t *pinned; /* two bands */
    uint8_t *gpu;
    size_t gpu_size;
};

namespace
{

constexpr size_t BAND_SIZE = 4 << 20;
constexpr size_t ROW_ALIGNMENT = 32;

whorl_raster laid_out(whorl_raster raster)
{
    raster.stride = (wh_row_bytes(&raster) + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
    return raster;
}

size_t size_of(const whorl_raster &raster)
{
    return raster.stride * raster.height;
}

/* The same rows in the three places that they pass through. */
struct band {
    whorl_raster host, pinned;
    void *gpu;
    cudaEvent_t copied;
};

int band_count(const whorl_raster &gpu)
{
    return (gpu.height - 1) / int(BAND_SIZE / gpu.stride) + 1;
}

band band_of(const wh_staging_buffers &staging, const whorl_raster &host, const whorl_raster &gpu,
             int number)
{
    const int rows = int(BAND_SIZE / gpu.stride);
    const int top = number * rows;
    band part = {host, gpu, wh_raster_row(&gpu, top), staging.copied[number % 2]};
    part.host.samples = wh_raster_row(&host, top);
    part.pinned.samples = staging.pinned + number % 2 * BAND_SIZE;
    part.host.height = part.pinned.height = wh_min(rows, host.height - top);
    return part;
}

whorl_status send(const wh_staging_buffers &staging, const whorl_raster &host,
                  const whorl_raster &gpu, int threads, whorl_error *error)
{
    for (int number = 0; number < band_count(gpu); number++) {
        const band part = band_of(staging, host, gpu, number);
        WH_CUDA_TRY(cudaEventSynchronize(part.copied));
        wh_copy_rows(&part.host, &part.pinned, threads);
        WH_CUDA_TRY(cudaMemcpyAsync(part.gpu, part.pinned.samples, size_of(part.pinned),
                                    cudaMemcpyHostToDevice, staging.stream));
        WH_CUDA_TRY(cudaEventRecord(part.copied, staging.stream));
    }
    return WHORL_OK;
}

whorl_status fetch(const wh_staging_buffers &staging, const whorl_raster &host,
                   const whorl_raster &gpu, int threads, whorl_error *error)
{
    for (int number = 0; number <= band_count(gpu); number++) {
        if (number < band_count(gpu)) {
            const band next = band_of(staging, host, gpu, number);
            WH_CUDA_TRY(cudaMemcpyAsync(next.pinned.samples, next.gpu, size_of(next.pinned),
                                        cudaMemcpyDeviceToHost, staging.stream));
            WH_CUDA_TRY(cudaEventRecord(next.copied, staging.stream));
        }
        if (number > 0) {
            const band last = band_of(staging, host, gpu, number - 1);
            WH_CUDA_TRY(cudaEventSynchronize(last.copied));
            wh_copy_rows(&last.pinned, &last.host, threads);
        }
    }
    return WHORL_OK;
}

/* Each step is skipped once done, so that a call after a failure takes up where that one ended. */
whorl_status make_ready(wh_staging_buffers &staging, size_t gpu_size, whorl_error *error)
{
    if (!staging.stream)
        WH_CUDA_TRY(cudaStreamCreateWithFlags(&staging.stream, cudaStreamNonBlocking));
    for (cudaEvent_t &event : staging.copied)
        if (!event)
            WH_CUDA_TRY(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    if (!staging.pinned)
        WH_CUDA_TRY(cudaMallocHost(&staging.pinned, 2 * BAND_SIZE));
    if (staging.gpu_size < gpu_size) {
        cudaFree(staging.gpu);
        staging.gpu = nullptr;
        staging.gpu_size = 0;
        WH_CUDA_TRY(cudaMalloc(&staging.gpu, gpu_size));
        staging.gpu_size = gpu_size;
    }
    return WHORL_OK;
}

} // namespace

whorl_status wh_convolve_staged(const wh_convolution *job, int threads,
                                wh_staging_buffers **staging, whorl_error *error)
{
    if (!*staging)
        *staging = static_cast<wh_staging_buffers *>(calloc(1, sizeof **staging));
    if (!*staging)
        return wh_fail_memory(error);
    whorl_raster source = laid_out(*job->source);
    whorl_raster target = laid_out(*job->target);
    WH_TRY(make_ready(**staging, size_of(source) + size_of(target), error));
    source.samples = (*staging)->gpu;
    target.samples = (*staging)->gpu + size_of(source);

    const wh_convolution resident = {&source, &target, job->taps, job->border};
    WH_TRY(send(**staging, *job->source, source, threads, error));
    WH_TRY(wh_convolve_resident(&resident, (*staging)->stream, error));
    return fetch(**staging, *job->target, target, threads, error);
}

void wh_staging_buffers_free(wh_staging_buffers *staging)
{
    if (!staging)
        return;
    cudaFree(staging->gpu);
    cudaFreeHost(staging->pinned);
    for (cudaEvent_t event : staging->copied)
        if (event)
            cudaEventDestroy(event);
    if (staging->stream)
        cudaStreamDestroy(staging->stream);
    free(staging);
}
