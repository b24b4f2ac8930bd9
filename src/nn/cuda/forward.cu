#include "nn/cuda/forward.cuh"

#include "base/bump.h"
#include "gpu/cuda.cuh"
#include "nn/cuda/convolve.cuh"
#include "nn/layout.h"

namespace
{

/* The input has too few channels to be read in chunks. So for each layer that reads it, the levels
 * under each row of the kernel are first copied out, as one pixel of a source for a kernel that is
 * a single column. */
struct unfolding {
    wh_batch input;
    int kernel, stride;
    int width, height, pixel_chunks;
    size_t chunks;
    uint4 *result;
};

unfolding unfolding_for(const wh_layer &layer, const wh_batch &input, const wh_layout &layout)
{
    unfolding job = {input,
                     layer.kernel,
                     layer.stride,
                     layout.tensors[0].width / layer.stride,
                     layout.tensors[0].height,
                     wh_row_chunks(&layer)};
    job.chunks = size_t(input.count) * job.height * job.width * job.pixel_chunks;
    return job;
}

/* Levels beyond the kernel's row meet weights of zero, so they may be any. */
__global__ void unfold(const unfolding job)
{
    let_next_kernel_start();
    const int along = int(blockIdx.y) * THREADS + int(threadIdx.x);
    if (along >= job.width * job.pixel_chunks)
        return;
    const int row = int(blockIdx.x), y = row % job.height;
    const int length = job.input.width * job.input.channels;
    const int8_t *values =
        job.input.values + (size_t(row / job.height) * job.input.height + y) * length;
    const int left = along / job.pixel_chunks * job.stride - job.kernel / 2;
    const int first = left * job.input.channels + along % job.pixel_chunks * WH_CHUNK;
    uint32_t words[4] = {};
#pragma unroll
    for (int i = 0; i < WH_CHUNK; i++) {
        const bool inside = y < job.input.height && first + i >= 0 && first + i < length;
        words[i / 4] |= uint32_t(wh_input_level(inside ? values[first + i] : 0)) << i % 4 * 8;
    }
    job.result[size_t(row) * job.width * job.pixel_chunks + along] =
        make_uint4(words[0], words[1], words[2], words[3]);
}

struct tile_shape {
    int groups, pixels;
    void (*kernel)(convolution);

    dim3 blocks(const convolution &job) const
    {
        return dim3(wh_divide_up(job.pixels, pixels), wh_divide_up(job.groups, groups));
    }
};

template <int GROUPS, int STRIPS, int STAGES> constexpr tile_shape shape_of()
{
    return {GROUPS, tile<GROUPS, STRIPS, STAGES>::PIXELS, convolve<GROUPS, STRIPS, STAGES>};
}

/* The largest read least for each product, and come first. */
const tile_shape SHAPES[] = {shape_of<6, 2, 2>(), shape_of<4, 2, 2>(), shape_of<3, 2, 3>(),
                             shape_of<2, 2, 3>(), shape_of<2, 1, 4>(), shape_of<1, 2, 3>(),
                             shape_of<1, 1, 8>()};

/* The first that wastes few of its groups and has three blocks for every two multiprocessors. */
const tile_shape &shape_for(const convolution &job, int multiprocessors)
{
    for (const tile_shape &shape : SHAPES) {
        const dim3 blocks = shape.blocks(job);
        if (int(blocks.y) * shape.groups * 8 <= job.groups * 9 &&
            blocks.x * blocks.y * 2 >= unsigned(multiprocessors) * 3)
            return shape;
    }
    return SHAPES[WH_COUNT(SHAPES) - 1];
}

struct pass {
    const wh_network *network;
    const wh_batch *input;
    const wh_tensor *outputs;
    uint8_t *scratch; /* the layout's tensors, and then the unfolded input */
    const uint8_t *file;
    wh_layout layout;

    template <typename T> T *tensor(int number) const
    {
        return reinterpret_cast<T *>(scratch + layout.tensors[number].offset);
    }

    template <typename T> void move_to_gpu(const T *&array) const
    {
        array = reinterpret_cast<const T *>(
            file + (reinterpret_cast<const uint8_t *>(array) - network->bytes));
    }

    uint4 *unfolded() const
    {
        return reinterpret_cast<uint4 *>(scratch + layout.size);
    }
};

convolution convolution_for(const pass &work, int number)
{
    const wh_layer &layer = work.network->layers[number];
    const wh_placement &source = work.layout.tensors[layer.source];
    const wh_placement &result = work.layout.tensors[number + 1];
    convolution job = {layer,
                       {layer.kernel, layer.stride, source.width, result.width},
                       {layer.kernel, layer.stride, source.height, result.height}};
    work.move_to_gpu(job.layer.weights);
    work.move_to_gpu(job.layer.biases);
    work.move_to_gpu(job.layer.gains);
    work.move_to_gpu(job.layer.scales);
    job.pixels = work.input->count * result.width * result.height;
    job.groups = layer.outputs / WH_CHANNEL_GROUP;
    job.row_chunks = divisor::of(wh_row_chunks(&layer));
    job.chunks = layer.kernel * job.row_chunks.value;
    job.zeros = uint32_t(work.network->tensors[layer.source].zero) * 0x01010101;
    if (layer.source == 0) {
        job.x = {1, 1, result.width, result.width};
        job.pixel_chunks = job.row_chunks;
        job.source = work.unfolded();
    } else {
        job.pixel_chunks = divisor::of(layer.inputs / WH_CHUNK);
        job.source = work.tensor<uint4>(layer.source);
    }
    if (layer.added != WH_NO_TENSOR) {
        job.added = work.tensor<uint32_t>(layer.added);
        job.halving = work.layout.tensors[layer.added].width < result.width;
    }
    const int output = number + 1 - wh_output_tensor(work.network, 0);
    if (output < 0) {
        job.result = work.tensor<uint4>(number + 1);
        return job;
    }
    job.output = work.outputs[output].values;
    job.output_channels = work.outputs[output].channels;
    job.x.output = work.outputs[output].width;
    job.y.output = work.outputs[output].height / work.input->count;
    return job;
}

struct launcher {
    cudaStream_t stream;
    int multiprocessors;
    bool early; /* a layer is set up while the last one ends; its kernel must be built for that */

    whorl_status prepare(wh_gpu gpu, whorl_error *error)
    {
        constexpr int HOPPER = 90;
        cudaFuncAttributes built;
        WH_CUDA_TRY(cudaFuncGetAttributes(&built, unfold));
        early = built.ptxVersion >= HOPPER;
        return wh_cuda_status(
            cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, gpu.ordinal),
            error);
    }

    void launch(const tile_shape &shape, const convolution &job) const
    {
#if CUDART_VERSION >= 11080
        cudaLaunchAttribute overlap = {cudaLaunchAttributeProgrammaticStreamSerialization};
        overlap.val.programmaticStreamSerializationAllowed = early;
        const cudaLaunchConfig_t config = {shape.blocks(job), THREADS, 0, stream, &overlap, 1};
        cudaLaunchKernelEx(&config, shape.kernel, job);
#else
        shape.kernel<<<shape.blocks(job), THREADS, 0, stream>>>(job);
#endif
    }
};

void launch_layer(const pass &work, int number, const launcher &gpu)
{
    const wh_layer &layer = work.network->layers[number];
    if (layer.source == 0) {
        unfolding job = unfolding_for(layer, *work.input, work.layout);
        job.result = work.unfolded();
        const dim3 blocks(work.input->count * job.height,
                          wh_divide_up(job.width * job.pixel_chunks, THREADS));
        unfold<<<blocks, THREADS, 0, gpu.stream>>>(job);
    }
    const convolution job = convolution_for(work, number);
    gpu.launch(shape_for(job, gpu.multiprocessors), job);
}

/* The input and the outputs, as they lie on the GPU and in the pinned buffer. */
struct transfer {
    wh_batch input;
    wh_tensor outputs[WH_MAX_OUTPUTS];
    size_t input_size, size;

    transfer(const wh_network *network, const wh_batch *own_input, const wh_tensor *own_outputs,
             uint8_t *memory)
        : input(*own_input)
    {
        wh_bump bump = {uintptr_t(memory)};
        input.values = WH_BUMP_ALLOC(&bump, int8_t, input.count * wh_batch_image_size(&input));
        input_size = bump.next - uintptr_t(memory);
        for (int i = 0; i < network->output_count; i++) {
            outputs[i] = own_outputs[i];
            outputs[i].values = WH_BUMP_ALLOC(&bump, float, wh_tensor_size(&outputs[i]));
        }
        size = bump.next - uintptr_t(memory);
    }
};

} // namespace

size_t wh_forward_scratch(const wh_network *network, const wh_batch *input)
{
    wh_layout layout;
    wh_lay_out(network, input->count, input->width, input->height, false, &layout);
    size_t chunks = 0;
    for (int i = 0; i < network->layer_count; i++)
        if (network->layers[i].source == 0)
            chunks = max(chunks, unfolding_for(network->layers[i], *input, layout).chunks);
    return layout.size + chunks * sizeof(uint4);
}

whorl_status wh_forward_launch(const wh_network *network, wh_gpu_stream *stream,
                               const wh_batch *input, const wh_tensor *outputs, uint8_t *scratch,
                               whorl_error *error)
{
    pass work = {network, input, outputs, scratch};
    wh_lay_out(network, input->count, input->width, input->height, false, &work.layout);
    const wh_placement &image = work.layout.tensors[0];
    if (size_t(input->count) * image.width * image.height > INT32_MAX / 2)
        return wh_fail(error, WHORL_ERR_DEVICE, "CUDA: a batch has at most 2^30 pixels");
    WH_TRY(wh_gpu_stream_keep(stream, network->bytes, network->size, &work.file, error));
    launcher gpu = {stream->handle};
    WH_TRY(gpu.prepare(stream->gpu, error));
    for (int number = 0; number < network->layer_count; number++)
        launch_layer(work, number, gpu);
    return WHORL_OK;
}

whorl_status wh_forward_cuda(const wh_network *network, wh_gpu_stream *stream,
                             const wh_batch *input, const wh_tensor *outputs, whorl_error *error)
{
    const wh_gpu_scope scope(stream->gpu);
    const size_t scratch = wh_forward_scratch(network, input);
    const size_t size = transfer(network, input, outputs, nullptr).size;
    WH_TRY(wh_gpu_stream_reserve(stream, scratch + size, size, error));
    uint8_t *pinned = stream->pinned.bytes, *device = stream->device.bytes + scratch;
    const transfer on_host(network, input, outputs, pinned),
        on_gpu(network, input, outputs, device);

    memcpy(pinned, input->values, input->count * wh_batch_image_size(input));
    cudaMemcpyAsync(device, pinned, on_gpu.input_size, cudaMemcpyDefault, stream->handle);
    WH_TRY(wh_forward_launch(network, stream, &on_gpu.input, on_gpu.outputs, stream->device.bytes,
                             error));
    cudaMemcpyAsync(pinned + on_gpu.input_size, device + on_gpu.input_size,
                    size - on_gpu.input_size, cudaMemcpyDefault, stream->handle);
    WH_TRY(wh_gpu_stream_wait(stream, error));
    for (int i = 0; i < network->output_count; i++)
        memcpy(outputs[i].values, on_host.outputs[i].values,
               wh_tensor_size(&outputs[i]) * sizeof(float));
    return WHORL_OK;
}
