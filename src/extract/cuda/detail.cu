#include "extract/detail.h"

#include "base/bump.h"
#include "gpu/cuda.cuh"
#include "image/raster.h"
#include "image/resample.h"

namespace
{

constexpr int THREADS = 128;

struct scale {
    wh_axis_filter across, down;
    wh_plane plane;
};

/* The first two parts have the same places on the GPU and in the pinned buffer. */
struct pass {
    uint8_t *greys; /* these and the filters go up */
    scale scales[WH_MAX_DETAILS];
    size_t upload, transfer; /* the planes come down */
    float *mean, *spare;
};

wh_axis_filter place_filter(int from, int to, wh_bump *bump)
{
    const int taps = wh_axis_taps(from, to);
    return {taps, WH_BUMP_ALLOC(bump, int, to), WH_BUMP_ALLOC(bump, float, size_t(to) * taps)};
}

pass lay_out(const whorl_image *image, const wh_detail *details, int count, wh_bump *bump)
{
    pass work = {WH_BUMP_ALLOC(bump, uint8_t, wh_image_area(image))};
    for (int i = 0; i < count; i++)
        work.scales[i] = {place_filter(image->width, details[i].plane.width, bump),
                          place_filter(image->height, details[i].plane.height, bump),
                          details[i].plane};
    work.upload = bump->next - uintptr_t(work.greys);
    for (int i = 0; i < count; i++)
        work.scales[i].plane.values = WH_BUMP_ALLOC(bump, float, wh_plane_area(&details[i].plane));
    work.transfer = bump->next - uintptr_t(work.greys);
    work.mean = WH_BUMP_ALLOC(bump, float, wh_image_area(image));
    work.spare = WH_BUMP_ALLOC(bump, float, wh_image_area(image));
    return work;
}

/* As wh_image_resample: down the columns first. */
__global__ void resample(const uint8_t *greys, int width, const scale job, float *mean)
{
    const int x = int(blockIdx.x * THREADS + threadIdx.x), y = int(blockIdx.y);
    if (x >= job.plane.width)
        return;
    const uint8_t *corner = greys + job.down.first[y] * width + job.across.first[x];
    float sum = 0;
    for (int i = 0; i < job.across.taps; i++) {
        float column = 0;
        for (int k = 0; k < job.down.taps; k++)
            column += job.down.weights[y * job.down.taps + k] * float(corner[k * width + i]);
        sum += job.across.weights[x * job.across.taps + i] * column;
    }
    const int at = y * job.plane.width + x;
    job.plane.values[at] = mean[at] = float(wh_nearest_level(sum, UINT8_MAX));
}

__global__ void subtract(const wh_plane plane, const float *mean)
{
    const int x = int(blockIdx.x * THREADS + threadIdx.x), y = int(blockIdx.y);
    if (x < plane.width)
        wh_plane_row(&plane, y)[x] -= mean[y * plane.width + x];
}

whorl_status launch(const pass &work, int width, const scale &job, int radius, cudaStream_t stream,
                    whorl_error *error)
{
    const dim3 blocks((job.plane.width + THREADS - 1) / THREADS, job.plane.height);
    resample<<<blocks, THREADS, 0, stream>>>(work.greys, width, job, work.mean);
    const wh_plane mean = {job.plane.width, job.plane.height, work.mean};
    WH_TRY(wh_plane_blur_resident(&mean, radius, work.spare, stream, error));
    subtract<<<blocks, THREADS, 0, stream>>>(job.plane, work.mean);
    return WHORL_OK;
}

} // namespace

whorl_status wh_find_details_cuda(wh_gpu_stream *stream, const whorl_image *image,
                                  wh_detail *details, int count, whorl_error *error)
{
    const wh_gpu_scope scope(stream->gpu);
    wh_bump bump = {0};
    const size_t transfer = lay_out(image, details, count, &bump).transfer;
    WH_TRY(wh_gpu_stream_reserve(stream, bump.next, transfer, error));
    bump = {uintptr_t(stream->device.bytes)};
    const pass work = lay_out(image, details, count, &bump);
    bump = {uintptr_t(stream->pinned.bytes)};
    const pass pinned = lay_out(image, details, count, &bump);

    memcpy(pinned.greys, image->pixels, wh_image_area(image));
    for (int i = 0; i < count; i++) {
        wh_fill_axis_filter(image->width, details[i].plane.width, &pinned.scales[i].across);
        wh_fill_axis_filter(image->height, details[i].plane.height, &pinned.scales[i].down);
        details[i].plane = pinned.scales[i].plane;
    }
    cudaMemcpyAsync(work.greys, pinned.greys, work.upload, cudaMemcpyDefault, stream->handle);
    for (int i = 0; i < count; i++)
        WH_TRY(
            launch(work, image->width, work.scales[i], details[i].radius, stream->handle, error));
    cudaMemcpyAsync(pinned.greys + work.upload, work.greys + work.upload, transfer - work.upload,
                    cudaMemcpyDefault, stream->handle);
    return wh_gpu_stream_wait(stream, error);
}
