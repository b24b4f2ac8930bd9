#include "embed/cuda/embed.h"

#include "base/bump.h"
#include "embed/patch_common.h"
#include "gpu/cuda.cuh"
#include "nn/cuda/forward.cuh"

namespace
{

constexpr int ROWS = 8; /* of a patch, that a block cuts with a thread for each sample */

/* The first three have the same places on the GPU and in the pinned buffer. */
struct pass {
    whorl_template features; /* its map and its minutiae go up */
    wh_tensor output;
    size_t upload, transfer;
    wh_patch *patches;
    uint8_t *scratch;
};

/* Each sample takes the minutiae in their order, since its sums saturate. */
__global__ void cut_patches(const whorl_template features, int first, wh_patch *patches)
{
    __shared__ circle table;
    for (int i = int(threadIdx.y * WH_PATCH_SIDE + threadIdx.x); i < HALF_STEPS;
         i += ROWS * WH_PATCH_SIDE)
        set_half_step(&table, i);
    __syncthreads();
    const int x = int(threadIdx.x), y = int(blockIdx.y * ROWS + threadIdx.y);
    const wh_minutia anchor = features.minutiae[first + blockIdx.x];
    const wh_frame frame = wh_frame_of(&anchor);
    int8_t sample[WH_PATCH_PLANES] = {};
    sample_ridges(&features, &table, sample_place(&frame, x, y), anchor.angle, sample);
    for (int i = 0; i < features.minutia_count; i++) {
        const wh_point peak = peak_of(&features.minutiae[i], &frame);
        if (tent(y, peak.y) > 0 && tent(x, peak.x) > 0)
            add_minutia(&features.minutiae[i], anchor.angle, peak, x, y, sample);
    }
    memcpy(patches[blockIdx.x].samples[y][x], sample, sizeof sample);
}

size_t map_cells(const whorl_template *features)
{
    return size_t(features->map_columns) * features->map_rows;
}

pass lay_out(const wh_network *network, const whorl_template *features, const wh_batch &shape,
             const wh_tensor &output, wh_bump *bump)
{
    const uintptr_t start = bump->next;
    pass work = {*features, output};
    work.features.map = WH_BUMP_ALLOC(bump, wh_map_cell, map_cells(features));
    work.features.minutiae = WH_BUMP_ALLOC(bump, wh_minutia, features->minutia_count);
    work.upload = bump->next - start;
    work.output.values = WH_BUMP_ALLOC(bump, float, wh_tensor_size(&output));
    work.transfer = bump->next - start;
    work.patches = WH_BUMP_ALLOC(bump, wh_patch, shape.count);
    work.scratch = WH_BUMP_ALLOC(bump, uint8_t, wh_forward_scratch(network, &shape));
    return work;
}

} // namespace

whorl_status wh_embed_cuda(const wh_network *network, wh_gpu_stream *stream,
                           const whorl_template *features, int first, int count, wh_tensor *output,
                           whorl_error *error)
{
    const wh_gpu_scope scope(stream->gpu);
    wh_batch input = {count, WH_PATCH_SIDE, WH_PATCH_SIDE, WH_PATCH_PLANES, nullptr};
    output->width = WH_PATCH_SIDE / network->tensors[wh_output_tensor(network, 0)].shrink;
    output->height = output->width * count;
    wh_bump bump = {0};
    const size_t transfer = lay_out(network, features, input, *output, &bump).transfer;
    WH_TRY(wh_gpu_stream_reserve(stream, bump.next, transfer, error));
    bump = {uintptr_t(stream->device.bytes)};
    const pass work = lay_out(network, features, input, *output, &bump);
    bump = {uintptr_t(stream->pinned.bytes)};
    const pass pinned = lay_out(network, features, input, *output, &bump);

    memcpy(pinned.features.map, features->map, map_cells(features) * sizeof(wh_map_cell));
    memcpy(pinned.features.minutiae, features->minutiae,
           features->minutia_count * sizeof(wh_minutia));
    cudaMemcpyAsync(stream->device.bytes, stream->pinned.bytes, work.upload, cudaMemcpyDefault,
                    stream->handle);
    const dim3 blocks(count, WH_PATCH_SIDE / ROWS), threads(WH_PATCH_SIDE, ROWS);
    cut_patches<<<blocks, threads, 0, stream->handle>>>(work.features, first, work.patches);
    input.values = reinterpret_cast<const int8_t *>(work.patches);
    WH_TRY(wh_forward_launch(network, stream, &input, &work.output, work.scratch, error));
    cudaMemcpyAsync(pinned.output.values, work.output.values, transfer - work.upload,
                    cudaMemcpyDefault, stream->handle);
    *output = pinned.output;
    return wh_gpu_stream_wait(stream, error);
}
