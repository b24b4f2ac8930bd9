#include "network_cuda.h"

#include <chrono>
#include <vector>

#include "base/bump.h"
#include "gpu/cuda.cuh"
#include "nn/cuda/forward.cuh"
#include "nn/cuda/instructions.cuh"

namespace
{

constexpr int RUNS = 5;
constexpr int QUEUED_CALLS = 20; /* as in filters.py */
constexpr int BLOCKS = 2048, WARPS = 8, ROUNDS = 256, CHAINS = 8;
constexpr double PRODUCTS = 16 * 8 * 32; /* of one instruction */

struct own_stream : wh_gpu_stream {
    own_stream() : wh_gpu_stream()
    {
    }

    ~own_stream()
    {
        wh_gpu_stream_close(this);
    }
};

template <typename Work> whorl_status best_time(Work queue, double *seconds, whorl_error *error)
{
    using clock = std::chrono::steady_clock;
    *seconds = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        const clock::time_point start = clock::now();
        for (int call = 0; call < QUEUED_CALLS; call++)
            WH_TRY(queue(call));
        WH_CUDA_TRY(cudaGetLastError());
        WH_CUDA_TRY(cudaDeviceSynchronize());
        const std::chrono::duration<double> taken = clock::now() - start;
        *seconds = fmin(*seconds, taken.count() / QUEUED_CALLS);
    }
    return WHORL_OK;
}

__global__ void multiply_only(int *result)
{
    const uint32_t word = threadIdx.x * 0x01030507;
    int sums[CHAINS][4] = {};
    for (int round = 0; round < ROUNDS; round++)
#pragma unroll
        for (int chain = 0; chain < CHAINS; chain++)
            multiply_add({word, word, word, word}, word + chain, word, sums[chain]);
    int total = 0;
#pragma unroll
    for (int i = 0; i < 4 * CHAINS; i++)
        total += sums[i / 4][i % 4];
    if (total == 1) /* or the compiler would drop it all */
        *result = total;
}

struct resident_pass {
    own_stream stream;
    wh_batch batch;
    wh_tensor tensors[WH_MAX_OUTPUTS];

    whorl_status prepare(const wh_network *network, const wh_batch *input, const wh_tensor *outputs,
                         whorl_error *error)
    {
        const size_t input_size = input->count * wh_batch_image_size(input);
        batch = *input;
        const auto lay_out = [&](uint8_t *memory) {
            wh_bump bump = {uintptr_t(memory) + wh_forward_scratch(network, input)};
            batch.values = WH_BUMP_ALLOC(&bump, int8_t, input_size);
            for (int i = 0; i < network->output_count; i++) {
                tensors[i] = outputs[i];
                tensors[i].values = WH_BUMP_ALLOC(&bump, float, wh_tensor_size(&outputs[i]));
            }
            return size_t(bump.next);
        };
        WH_TRY(wh_gpu_stream_reserve(&stream, lay_out(nullptr), 0, error));
        lay_out(stream.device.bytes);
        return wh_cuda_status(cudaMemcpyAsync(const_cast<int8_t *>(batch.values), input->values,
                                              input_size, cudaMemcpyDefault, stream.handle),
                              error);
    }
};

} // namespace

whorl_status time_resident_pass(const wh_network *network, const wh_batch *input,
                                const wh_tensor *outputs, int streams, double *seconds,
                                whorl_error *error)
{
    std::vector<resident_pass> passes(streams);
    for (resident_pass &each : passes)
        WH_TRY(each.prepare(network, input, outputs, error));
    const auto queue = [&](int call) {
        resident_pass &own = passes[call % streams];
        return wh_forward_launch(network, &own.stream, &own.batch, own.tensors,
                                 own.stream.device.bytes, error);
    };
    return best_time(queue, seconds, error);
}

whorl_status measure_tensor_cores(double *rate, whorl_error *error)
{
    own_stream stream;
    WH_TRY(wh_gpu_stream_reserve(&stream, sizeof(int), 0, error));
    const auto queue = [&](int) {
        multiply_only<<<BLOCKS, WARPS * 32, 0, stream.handle>>>(
            reinterpret_cast<int *>(stream.device.bytes));
        return WHORL_OK;
    };
    double seconds;
    WH_TRY(best_time(queue, &seconds, error));
    *rate = PRODUCTS * BLOCKS * WARPS * ROUNDS * CHAINS / seconds;
    return WHORL_OK;
}
