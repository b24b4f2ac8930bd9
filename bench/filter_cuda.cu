#include "filter_cuda.h"

#include <algorithm>
#include <chrono>
#include <memory>

#include "gpu/cuda.cuh"

namespace
{

constexpr size_t COPY_SIZE = size_t(1) << 30;
constexpr int BATCHES = 3;
constexpr int CALLS = 20;

using gpu_memory = std::unique_ptr<char, cudaError_t (*)(void *)>;

gpu_memory allocate(size_t size)
{
    char *memory = nullptr;
    cudaMalloc(&memory, size);
    return {memory, cudaFree};
}

template <typename Work> whorl_status best_time(Work queue, double *seconds, whorl_error *error)
{
    *seconds = INFINITY;
    for (int batch = 0; batch < BATCHES; batch++) {
        const auto start = std::chrono::steady_clock::now();
        for (int call = 0; call < CALLS; call++)
            WH_TRY(queue());
        WH_CUDA_TRY(cudaDeviceSynchronize());
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        *seconds = std::min(*seconds, taken.count() / CALLS);
    }
    return WHORL_OK;
}

} // namespace

whorl_status time_resident(const whorl_filter *filter, const whorl_raster *image, double *seconds,
                           whorl_error *error)
{
    const size_t size = image->stride * image->height;
    const gpu_memory in = allocate(size);
    const gpu_memory out = allocate(size);
    whorl_raster source = *image;
    whorl_raster target = *image;
    source.samples = in.get();
    target.samples = out.get();
    WH_CUDA_TRY(cudaMemcpy(in.get(), image->samples, size, cudaMemcpyHostToDevice));
    return best_time(
        [&] { return whorl_filter_apply_cuda(filter, &source, &target, nullptr, error); }, seconds,
        error);
}

whorl_status measure_copy(double *rate, whorl_error *error)
{
    const gpu_memory in = allocate(COPY_SIZE);
    const gpu_memory out = allocate(COPY_SIZE);
    const auto copy = [&] {
        return wh_cuda_status(
            cudaMemcpyAsync(out.get(), in.get(), COPY_SIZE, cudaMemcpyDeviceToDevice), error);
    };
    double seconds;
    WH_TRY(best_time(copy, &seconds, error));
    *rate = 2.0 * COPY_SIZE / seconds;
    return WHORL_OK;
}
