#include "enhance/learned/cuda/response.h"

#include "base/bump.h"
#include "enhance/contrast_common.h"
#include "gpu/cuda.cuh"

namespace
{

constexpr int THREADS = 256;

struct pass {
    wh_plane response, mask, power;
    float *spare;
    int step;
};

__global__ void find_power(const pass work)
{
    const int x = int(blockIdx.x * THREADS + threadIdx.x), y = int(blockIdx.y);
    if (x >= work.response.width)
        return;
    float &value = wh_plane_row(&work.response, y)[x];
    if (wh_plane_row(&work.mask, y / work.step)[x / work.step] == 0)
        value = 0;
    wh_plane_row(&work.power, y)[x] = wave_power(value);
}

__global__ void level(const pass work, float faint)
{
    const int x = int(blockIdx.x * THREADS + threadIdx.x), y = int(blockIdx.y);
    if (x >= work.response.width)
        return;
    float &value = wh_plane_row(&work.response, y)[x];
    value = levelled(value, wh_plane_row(&work.power, y)[x], faint);
}

pass lay_out(const wh_ridges *ridges, wh_bump *bump)
{
    pass work = {ridges->response, ridges->mask, ridges->response, nullptr, ridges->step};
    work.response.values = WH_BUMP_ALLOC(bump, float, wh_plane_area(&work.response));
    work.mask.values = WH_BUMP_ALLOC(bump, float, wh_plane_area(&work.mask));
    work.power.values = WH_BUMP_ALLOC(bump, float, wh_plane_area(&work.power));
    work.spare = WH_BUMP_ALLOC(bump, float, wh_plane_area(&work.power));
    return work;
}

void copy(const wh_plane &from, const wh_plane &to, const wh_gpu_stream *stream)
{
    cudaMemcpyAsync(to.values, from.values, wh_plane_area(&from) * sizeof(float), cudaMemcpyDefault,
                    stream->handle);
}

} // namespace

whorl_status wh_level_response_cuda(wh_gpu_stream *stream, const wh_ridges *ridges, float faint,
                                    whorl_error *error)
{
    const wh_gpu_scope scope(stream->gpu);
    wh_bump bump = {0};
    lay_out(ridges, &bump);
    WH_TRY(wh_gpu_stream_reserve(stream, bump.next, 0, error));
    bump = {uintptr_t(stream->device.bytes)};
    const pass work = lay_out(ridges, &bump);

    copy(ridges->response, work.response, stream);
    copy(ridges->mask, work.mask, stream);
    const dim3 blocks((work.response.width + THREADS - 1) / THREADS, work.response.height);
    find_power<<<blocks, THREADS, 0, stream->handle>>>(work);
    const int radius = wh_round(AMPLITUDE_RADIUS * ridges->typical_period);
    WH_TRY(wh_plane_blur_resident(&work.power, radius, work.spare, stream->handle, error));
    level<<<blocks, THREADS, 0, stream->handle>>>(work, faint);
    WH_CUDA_TRY(cudaGetLastError()); /* while the CPU could still take over */
    copy(work.response, ridges->response, stream);
    return wh_gpu_stream_wait(stream, error);
}
