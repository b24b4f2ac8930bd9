/* To the GPU and back. The driver copies ordinary memory with one thread, so bands of rows go
 * through two pinned buffers instead: threads fill one while the other travels. */
#include "filter/cuda/convolve.h"

#include "base/numeric.h"
#include "gpu/cuda.cuh"
#include "image/raster.h"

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

band band_of(const wh_gpu_stream &stream, const whorl_raster &host, const whorl_raster &gpu,
             int number)
{
    const int rows = int(BAND_SIZE / gpu.stride);
    const int top = number * rows;
    band part = {host, gpu, wh_raster_row(&gpu, top), stream.marks[number % 2]};
    part.host.samples = wh_raster_row(&host, top);
    part.pinned.samples = stream.pinned.bytes + number % 2 * BAND_SIZE;
    part.host.height = part.pinned.height = wh_min(rows, host.height - top);
    return part;
}

whorl_status send(const wh_gpu_stream &stream, const whorl_raster &host, const whorl_raster &gpu,
                  int threads, whorl_error *error)
{
    for (int number = 0; number < band_count(gpu); number++) {
        const band part = band_of(stream, host, gpu, number);
        WH_CUDA_TRY(cudaEventSynchronize(part.copied));
        wh_copy_rows(&part.host, &part.pinned, threads);
        WH_CUDA_TRY(cudaMemcpyAsync(part.gpu, part.pinned.samples, size_of(part.pinned),
                                    cudaMemcpyHostToDevice, stream.handle));
        WH_CUDA_TRY(cudaEventRecord(part.copied, stream.handle));
    }
    return WHORL_OK;
}

whorl_status fetch(const wh_gpu_stream &stream, const whorl_raster &host, const whorl_raster &gpu,
                   int threads, whorl_error *error)
{
    for (int number = 0; number <= band_count(gpu); number++) {
        if (number < band_count(gpu)) {
            const band next = band_of(stream, host, gpu, number);
            WH_CUDA_TRY(cudaMemcpyAsync(next.pinned.samples, next.gpu, size_of(next.pinned),
                                        cudaMemcpyDeviceToHost, stream.handle));
            WH_CUDA_TRY(cudaEventRecord(next.copied, stream.handle));
        }
        if (number > 0) {
            const band last = band_of(stream, host, gpu, number - 1);
            WH_CUDA_TRY(cudaEventSynchronize(last.copied));
            wh_copy_rows(&last.pinned, &last.host, threads);
        }
    }
    return WHORL_OK;
}

} // namespace

whorl_status wh_convolve_staged(const wh_convolution *job, int threads, wh_gpu_stream *stream,
                                whorl_error *error)
{
    const wh_gpu_scope scope(stream->gpu);
    whorl_raster source = laid_out(*job->source);
    whorl_raster target = laid_out(*job->target);
    WH_TRY(wh_gpu_stream_open(stream, 2 * BAND_SIZE, error));
    WH_TRY(wh_gpu_stream_reserve(stream, size_of(source) + size_of(target), 0, error));
    source.samples = stream->device.bytes;
    target.samples = stream->device.bytes + size_of(source);

    const wh_convolution resident = {&source, &target, job->taps, job->border};
    WH_TRY(send(*stream, *job->source, source, threads, error));
    WH_TRY(wh_convolve_resident(&resident, stream->handle, error));
    return fetch(*stream, *job->target, target, threads, error);
}
