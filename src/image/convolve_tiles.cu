/* The card's way for any job: a block holds one channel of a tile, with its margins, in shared
 * memory. A thread makes a run of results down one column. */
#include "image/convolve_card.h"

#include "base/cuda.h"
#include "image/border.h"
#include "image/convolve_strips.cuh"
#include "image/raster.h"

namespace
{

constexpr int TILE_WIDTH = 64;
constexpr int TILE_HEIGHT = 32;
constexpr int RUN = 8;
constexpr int RUNS = TILE_HEIGHT / RUN;
constexpr int HELD_WIDTH = TILE_WIDTH + WHORL_KERNEL_MAX_SIDE - 1;

struct tiles_job {
    whorl_raster source, target;
    whorl_border border;
    wh_taps taps;
};

__device__ void hold_tile(const tiles_job &job, float *held)
{
    const whorl_raster &source = job.source;
    const int left = blockIdx.x * TILE_WIDTH - job.taps.width / 2;
    const int top = blockIdx.y * TILE_HEIGHT - job.taps.height / 2;
    for (int x = threadIdx.x; x < TILE_WIDTH + job.taps.width - 1; x += TILE_WIDTH) {
        const int column = wh_border_place(job.border, left + x, source.width);
#pragma unroll 4
        for (int y = threadIdx.y; y < TILE_HEIGHT + job.taps.height - 1; y += RUNS) {
            const int row = wh_border_place(job.border, top + y, source.height);
            held[y * HELD_WIDTH + x] =
                row == WH_OUTSIDE || column == WH_OUTSIDE
                    ? 0
                    : wh_sample_get(wh_raster_row(&source, row), source.depth,
                                    column * source.channels + blockIdx.z);
        }
    }
}

/* One tap for the whole run, whose samples lie `STEP` apart. */
template <int STEP> __device__ void add_tap(float weight, const float *samples, float (&sums)[RUN])
{
#pragma unroll
    for (int i = 0; i < RUN; i++)
        sums[i] = fmaf(weight, samples[i * STEP], sums[i]);
}

__device__ void add_whole(const wh_taps &taps, const float *held, float (&sums)[RUN])
{
    const float *corner = held + threadIdx.y * RUN * HELD_WIDTH + threadIdx.x;
    for (int y = 0; y < taps.height; y++)
        for (int x = 0; x < taps.width; x++)
            add_tap<HELD_WIDTH>(wh_taps_row(&taps, y)[x], corner + y * HELD_WIDTH + x, sums);
}

__device__ void add_part(const wh_taps &taps, int part, const float *held, float *passed,
                         float (&sums)[RUN])
{
    for (int y = threadIdx.y; y < TILE_HEIGHT + taps.height - 1; y += RUNS) {
        float sum = 0;
        for (int x = 0; x < taps.width; x++)
            sum = fmaf(wh_taps_row(&taps, part)[x], held[y * HELD_WIDTH + threadIdx.x + x], sum);
        passed[y * TILE_WIDTH + threadIdx.x] = sum;
    }
    __syncthreads();
    const float *corner = passed + threadIdx.y * RUN * TILE_WIDTH + threadIdx.x;
    for (int y = 0; y < taps.height; y++)
        add_tap<TILE_WIDTH>(wh_taps_column(&taps, part)[y], corner + y * TILE_WIDTH, sums);
    __syncthreads();
}

__global__ void convolve_tiles(const __grid_constant__ tiles_job job)
{
    extern __shared__ float held[];
    float *passed = held + (TILE_HEIGHT + job.taps.height - 1) * HELD_WIDTH;
    hold_tile(job, held);
    __syncthreads();
    float sums[RUN] = {};
    if (!job.taps.parts)
        add_whole(job.taps, held, sums);
    for (int part = 0; part < job.taps.parts; part++)
        add_part(job.taps, part, held, passed, sums);

    const whorl_raster &target = job.target;
    const int x = blockIdx.x * TILE_WIDTH + threadIdx.x;
    const int top = blockIdx.y * TILE_HEIGHT + threadIdx.y * RUN;
#pragma unroll
    for (int i = 0; i < RUN; i++)
        if (x < target.width && top + i < target.height)
            wh_sample_set(wh_raster_row(&target, top + i), target.depth,
                          x * target.channels + blockIdx.z, sums[i]);
}

void queue_tiles(const wh_convolution &job, cudaStream_t stream)
{
    const whorl_raster &source = *job.source;
    const dim3 tiles((source.width - 1) / TILE_WIDTH + 1, (source.height - 1) / TILE_HEIGHT + 1,
                     source.channels);
    const size_t shared = sizeof(float) * (TILE_HEIGHT + job.taps->height - 1) *
                          (HELD_WIDTH + (job.taps->parts ? TILE_WIDTH : 0));
    convolve_tiles<<<tiles, dim3(TILE_WIDTH, RUNS), shared, stream>>>(
        {source, *job.target, job.border, *job.taps});
}

} // namespace

whorl_status wh_convolve_resident(const wh_convolution *job, void *stream, whorl_error *error)
{
    if (!wh_queue_strips(*job, static_cast<cudaStream_t>(stream)))
        queue_tiles(*job, static_cast<cudaStream_t>(stream));
    return wh_cuda_status(cudaGetLastError(), error);
}
