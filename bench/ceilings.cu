#include "ceilings.h"

#include <algorithm>
#include <chrono>

#include "gpu/cuda.cuh"

namespace
{

constexpr size_t READ_SIZE = size_t(2) << 30; /* far more than the cache holds */
constexpr size_t COPY_SIZE = 256 << 20;
constexpr int BLOCKS = 8192;
constexpr int THREADS = 256;
constexpr int RUNS = 8;

/* The words are zero, but the compiler cannot know, and so must read them. */
__global__ void read_all(uint4 *words, size_t count)
{
    unsigned bits = 0;
#pragma unroll 4
    for (size_t i = blockIdx.x * THREADS + threadIdx.x; i < count; i += BLOCKS * THREADS) {
        const uint4 word = words[i];
        bits |= word.x | word.y | word.z | word.w;
    }
    if (bits)
        words->x = bits;
}

template <typename Work>
whorl_status best_rate(size_t bytes, Work queue, double *rate, whorl_error *error)
{
    using clock = std::chrono::steady_clock;
    *rate = 0;
    for (int run = 0; run < RUNS; run++) {
        const clock::time_point start = clock::now();
        WH_CUDA_TRY(queue());
        WH_CUDA_TRY(cudaDeviceSynchronize());
        *rate =
            std::max(*rate, bytes / std::chrono::duration<double>(clock::now() - start).count());
    }
    return WHORL_OK;
}

whorl_status measure(uint4 *&device, void *&host, gpu_ceilings *ceilings, whorl_error *error)
{
    WH_CUDA_TRY(cudaMalloc(&device, READ_SIZE));
    WH_CUDA_TRY(cudaMemset(device, 0, READ_SIZE));
    WH_CUDA_TRY(cudaMallocHost(&host, COPY_SIZE));
    const auto read = [&] {
        read_all<<<BLOCKS, THREADS>>>(device, READ_SIZE / sizeof *device);
        return cudaGetLastError();
    };
    const auto copy = [&] {
        return cudaMemcpyAsync(device, host, COPY_SIZE, cudaMemcpyHostToDevice);
    };
    WH_TRY(best_rate(READ_SIZE, read, &ceilings->read, error));
    return best_rate(COPY_SIZE, copy, &ceilings->copy, error);
}

} // namespace

whorl_status measure_gpu(gpu_ceilings *ceilings, whorl_error *error)
{
    uint4 *device = nullptr;
    void *host = nullptr;
    const whorl_status status = measure(device, host, ceilings, error);
    cudaFree(device);
    if (host)
        cudaFreeHost(host);
    return status;
}
