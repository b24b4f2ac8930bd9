/* WSQ's inverse transform, with a thread for each merged sample and a launch for each depth of the
 * tree. Every sum takes its terms in the CPU's order. */
#include "formats/wsq/synthesis_common.h"
#include "gpu/cuda.cuh"
#include "image/raster.h"

namespace
{

constexpr int THREADS = 128;

/* The splits of one depth. */
struct level {
    wh_wsq_merging merging;
    wh_wsq_split splits[WH_WSQ_SPLITS];
    const float *parts;
    float *wholes;
    uint8_t *pixels; /* in place of the whole, at the top; or null */
    float scale, shift;
};

__device__ float merge_column(const level &job, const wh_wsq_split &split, int half, int x, int y)
{
    const wh_wsq_phase &terms = job.merging.phases[y % 2];
    float total = 0;
    for (int i = 0; i < terms.count; i++) {
        int row = y / 2 + terms.offsets[i];
        const float sign = wh_wsq_fold(&job.merging, terms.halves[i], split.whole.height, &row);
        const wh_wsq_rectangle &part = split.parts[terms.halves[i]][half];
        if (sign != 0)
            total += sign * terms.weights[i] * job.parts[part.start + row * part.width + x];
    }
    return total;
}

__global__ void merge(const __grid_constant__ level job)
{
    const wh_wsq_split &split = job.splits[blockIdx.z];
    const int x = int(blockIdx.x * THREADS + threadIdx.x), y = int(blockIdx.y);
    if (x >= split.whole.width || y >= split.whole.height)
        return;
    const wh_wsq_phase &terms = job.merging.phases[x % 2];
    float total = 0;
    for (int i = 0; i < terms.count; i++) {
        int column = x / 2 + terms.offsets[i];
        const float sign = wh_wsq_fold(&job.merging, terms.halves[i], split.whole.width, &column);
        if (sign != 0)
            total +=
                terms.weights[i] * (sign * merge_column(job, split, terms.halves[i], column, y));
    }
    const size_t at = split.whole.start + y * split.whole.width + x;
    if (job.pixels)
        job.pixels[at] = uint8_t(wh_nearest_level(total * job.scale + job.shift, UINT8_MAX));
    else
        job.wholes[at] = total;
}

void launch(const wh_wsq_layout &layout, int depth, level &job, cudaStream_t stream)
{
    int count = 0, width = 1, height = 1;
    for (const wh_wsq_split &split : layout.splits) {
        if (split.depth != depth || split.first_band >= WH_WSQ_SENT_BANDS)
            continue;
        job.splits[count++] = split;
        width = wh_max(width, split.whole.width);
        height = wh_max(height, split.whole.height);
    }
    const dim3 blocks((width + THREADS - 1) / THREADS, height, count);
    merge<<<blocks, THREADS, 0, stream>>>(job);
}

} // namespace

/* Depths write to two buffers in turn. Both start with the subbands, so each depth finds all its
 * parts in the buffer that the one below wrote to. */
whorl_status wh_wsq_synthesise_cuda(wh_gpu_stream *stream, const wh_wsq_frame *frame,
                                    whorl_image *image, whorl_error *error)
{
    const wh_gpu_scope scope(stream->gpu);
    const size_t area = wh_image_area(image), size = area * sizeof(float);
    WH_TRY(wh_gpu_stream_reserve(stream, 2 * size + area, size, error));
    float *first = reinterpret_cast<float *>(stream->device.bytes);
    float *buffers[] = {first, first + area};
    uint8_t *pixels = stream->device.bytes + 2 * size;
    cudaMemcpyAsync(buffers[0], frame->coefficients, size, cudaMemcpyDefault, stream->handle);
    cudaMemcpyAsync(buffers[1], buffers[0], size, cudaMemcpyDefault, stream->handle);

    level job = {};
    wh_wsq_plan_merging(&frame->filters, &job.merging);
    job.scale = frame->scale;
    job.shift = frame->shift;
    for (int depth = WH_WSQ_DEPTHS - 1; depth >= 0; depth--) {
        job.parts = buffers[(depth + 1) % 2];
        job.wholes = buffers[depth % 2];
        job.pixels = depth == 0 ? pixels : nullptr;
        launch(frame->layout, depth, job, stream->handle);
    }
    cudaMemcpyAsync(stream->pinned.bytes, pixels, area, cudaMemcpyDefault, stream->handle);
    WH_TRY(wh_gpu_stream_wait(stream, error));
    memcpy(image->pixels, stream->pinned.bytes, area);
    return WHORL_OK;
}
