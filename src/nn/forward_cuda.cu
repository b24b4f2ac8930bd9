/* A convolution as a matrix product, tiled in shared memory. A block makes PIXELS by CHANNELS sums,
 * taking DEPTH rows of weights at a time; each sum stays with one thread, and so keeps its order.
 */
#include <cuda_fp16.h>
#include <math_constants.h>

#include "gpu/cuda.cuh"
#include "nn/forward.h"
#include "nn/layout.h"

namespace
{

constexpr int PIXELS = 128;
constexpr int CHANNELS = 32;
constexpr int DEPTH = 32;
constexpr int SPAN = 4; /* a thread makes this many pixels by this many channels */
constexpr int THREADS = PIXELS / SPAN * (CHANNELS / SPAN);
static_assert(WH_CHANNEL_GROUP % SPAN == 0, "a thread's channels all exist, or none does");
static_assert(THREADS % DEPTH == 0 && THREADS % CHANNELS == 0 && THREADS >= PIXELS,
              "the threads share the loading evenly");

struct convolution {
    wh_layer layer;
    wh_tensor source, added, result;
    const __half *weights; /* `depth` rows, and then the biases */
    int depth;
};

struct tile {
    int left[PIXELS], top[PIXELS];    /* of the kernel over the source */
    float patches[PIXELS][DEPTH + 1]; /* padded, so that pixels fall in different banks */
    alignas(16) float weights[DEPTH][CHANNELS];
};

__device__ float *values_at(const wh_tensor &tensor, int x, int y)
{
    return tensor.values + (size_t(y) * tensor.width + x) * tensor.channels;
}

/* Neighbouring threads load neighbouring channels. A pixel past the last loads harmless values. */
__device__ void load_patches(const convolution &job, int first_row, tile &shared)
{
    const int row = first_row + int(threadIdx.x) % DEPTH;
    const int channel = row % job.layer.inputs;
    const int kx = row / job.layer.inputs % job.layer.kernel;
    const int ky = row / job.layer.inputs / job.layer.kernel;
    for (int pixel = int(threadIdx.x) / DEPTH; pixel < PIXELS; pixel += THREADS / DEPTH) {
        const int x = shared.left[pixel] + kx;
        const int y = shared.top[pixel] + ky;
        const bool inside = x >= 0 && y >= 0 && x < job.source.width && y < job.source.height;
        shared.patches[pixel][row - first_row] = inside ? values_at(job.source, x, y)[channel] : 0;
    }
}

/* Zero for a channel or a row that the layer lacks. */
__device__ float weight_at(const convolution &job, int row, int channel)
{
    const bool exists = row <= job.depth && channel < job.layer.outputs;
    return exists ? __half2float(job.weights[row * job.layer.outputs + channel]) : 0;
}

__device__ void load_weights(const convolution &job, int first_row, tile &shared)
{
    const int column = int(threadIdx.x) % CHANNELS;
    for (int row = int(threadIdx.x) / CHANNELS; row < DEPTH; row += THREADS / CHANNELS)
        shared.weights[row][column] =
            weight_at(job, first_row + row, int(blockIdx.y) * CHANNELS + column);
}

__device__ void finish(const convolution &job, int pixel, int channel, const float (&sums)[SPAN])
{
    if (pixel >= job.result.width * job.result.height || channel >= job.layer.outputs)
        return;
    const int x = pixel % job.result.width;
    const int y = pixel / job.result.width;
    const int halving = job.added.width < job.result.width;
    const float least = job.layer.relu ? 0 : -CUDART_INF_F;
#pragma unroll
    for (int i = 0; i < SPAN; i++) {
        float sum = sums[i];
        if (job.added.values)
            sum = __fadd_rn(sum, values_at(job.added, x >> halving, y >> halving)[channel + i]);
        values_at(job.result, x, y)[channel + i] = sum > least ? sum : least;
    }
}

__global__ void __launch_bounds__(THREADS) convolve(const convolution job)
{
    __shared__ tile shared;
    const int thread = int(threadIdx.x);
    const int first_pixel = int(blockIdx.x) * PIXELS;
    if (thread < PIXELS) {
        const int reach = job.layer.kernel / 2;
        shared.left[thread] = (first_pixel + thread) % job.result.width * job.layer.stride - reach;
        shared.top[thread] = (first_pixel + thread) / job.result.width * job.layer.stride - reach;
    }

    const int own_pixel = thread / (CHANNELS / SPAN) * SPAN;
    const int own_column = thread % (CHANNELS / SPAN) * SPAN;
    const int channel = int(blockIdx.y) * CHANNELS + own_column;
    float sums[SPAN][SPAN];
#pragma unroll
    for (int i = 0; i < SPAN * SPAN; i++)
        sums[i / SPAN][i % SPAN] = weight_at(job, job.depth, channel + i % SPAN);

    for (int first_row = 0; first_row < job.depth; first_row += DEPTH) {
        __syncthreads();
        load_patches(job, first_row, shared);
        load_weights(job, first_row, shared);
        __syncthreads();
        const int rows = min(DEPTH, job.depth - first_row);
#pragma unroll 8
        for (int row = 0; row < rows; row++)
#pragma unroll
            for (int i = 0; i < SPAN * SPAN; i++)
                sums[i / SPAN][i % SPAN] =
                    __fmaf_rn(shared.patches[own_pixel + i / SPAN][row],
                              shared.weights[row][own_column + i % SPAN], sums[i / SPAN][i % SPAN]);
    }
#pragma unroll
    for (int i = 0; i < SPAN; i++)
        finish(job, first_pixel + own_pixel + i, channel, sums[i]);
}

struct pass {
    const wh_network *network;
    wh_gpu_stream *stream;
    wh_layout layout;

    wh_tensor tensor(int number) const
    {
        return wh_layout_tensor(network, &layout, number,
                                reinterpret_cast<float *>(stream->device.bytes));
    }
};

void launch(const pass &work, int number)
{
    const wh_layer &layer = work.network->layers[number];
    const convolution job = {layer,
                             work.tensor(layer.source),
                             work.tensor(layer.added),
                             work.tensor(number + 1),
                             reinterpret_cast<const __half *>(work.stream->kept + layer.weights),
                             wh_layer_depth(&layer)};
    const dim3 blocks((job.result.width * job.result.height + PIXELS - 1) / PIXELS,
                      (layer.outputs + CHANNELS - 1) / CHANNELS);
    convolve<<<blocks, THREADS, 0, work.stream->handle>>>(job);
}

size_t bytes_of(const wh_tensor &tensor)
{
    return wh_tensor_size(&tensor) * sizeof(float);
}

} // namespace

/* The pinned buffer holds the input, and after it the outputs. */
whorl_status wh_forward_cuda(const wh_network *network, wh_gpu_stream *stream,
                             const wh_tensor *input, const wh_tensor outputs[WH_OUTPUTS],
                             whorl_error *error)
{
    const wh_gpu_scope scope(stream->gpu);
    pass work = {network, stream};
    wh_lay_out(network, input->width, input->height, &work.layout);
    size_t starts[WH_OUTPUTS + 1] = {bytes_of(*input)};
    for (int i = 0; i < WH_OUTPUTS; i++)
        starts[i + 1] = starts[i] + bytes_of(outputs[i]);
    WH_TRY(
        wh_gpu_stream_reserve(stream, work.layout.size * sizeof(float), starts[WH_OUTPUTS], error));
    WH_TRY(wh_gpu_stream_keep(stream, network->bytes, network->size, error));

    uint8_t *pinned = stream->pinned.bytes;
    memcpy(pinned, input->values, bytes_of(*input));
    cudaMemcpyAsync(work.tensor(0).values, pinned, bytes_of(*input), cudaMemcpyDefault,
                    stream->handle);
    for (int number = 0; number < network->layer_count; number++)
        launch(work, number);
    for (int i = 0; i < WH_OUTPUTS; i++)
        cudaMemcpyAsync(pinned + starts[i], work.tensor(wh_output_tensor(network, i)).values,
                        bytes_of(outputs[i]), cudaMemcpyDefault, stream->handle);
    WH_TRY(wh_gpu_stream_wait(stream, error));
    for (int i = 0; i < WH_OUTPUTS; i++)
        memcpy(outputs[i].values, pinned + starts[i], bytes_of(outputs[i]));
    return WHORL_OK;
}
