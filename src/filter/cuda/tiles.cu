/* The GPU's way for any job: a block holds one channel of a tile, with its margins, in shared
 * memory. A thread makes a run of results down one column. */
#include "filter/cuda/convolve.h"

#include "filter/border.h"
#include "filter/cuda/strips.cuh"
#include "gpu/cuda.cuh"
#include "image/raster.h"

namespace
{

constexpr int TILE_WIDTH = 64;
constexpr int TILE_HEIGHT = 32;
constexpr int RUN = 8;
constexpr int RUNS = TILE_HEIGHT / RUN;
constexpr int THREADS = TILE_WIDTH * RUNS;
constexpr int LOADS_IN_FLIGHT = 6; /* of each thread */
constexpr int ANY_SIDE = 0;

struct tiles_job {
    whorl_raster source, target;
    whorl_border border;
    wh_taps taps;
};

/* From one held row to the next. */
template <int SIDE> constexpr int PITCH = TILE_WIDTH + (SIDE ? SIDE : WHORL_KERNEL_MAX_SIDE) - 1;

/* With a square kernel's SIDE known, the loops unroll and a run's results share what they read. */
template <int SIDE> struct tiling {
    int kernel_width, kernel_height;

    __host__ __device__ explicit tiling(const wh_taps &taps)
        : kernel_width(SIDE ? SIDE : taps.width), kernel_height(SIDE ? SIDE : taps.height)
    {
    }

    __host__ __device__ int held_rows() const
    {
        return TILE_HEIGHT + kernel_height - 1;
    }
};

template <typename Sample, int SIDE>
__device__ Sample fetch(const tiles_job &job, tiling<SIDE> tile, int x, int y)
{
    const whorl_raster &source = job.source;
    if (x >= TILE_WIDTH + tile.kernel_width - 1 || y >= tile.held_rows())
        return 0;
    const int left = blockIdx.x * TILE_WIDTH - tile.kernel_width / 2;
    const int top = blockIdx.y * TILE_HEIGHT - tile.kernel_height / 2;
    const int column = wh_border_place(job.border, left + x, source.width);
    const int row = wh_border_place(job.border, top + y, source.height);
    if (row == WH_OUTSIDE || column == WH_OUTSIDE)
        return 0;
    const auto *samples = reinterpret_cast<const Sample *>(wh_raster_row(&source, row));
    return samples[column * source.channels + blockIdx.z];
}

template <typename Sample, int SIDE>
__device__ void hold_tile(const tiles_job &job, tiling<SIDE> tile, float *held)
{
    const int size = tile.held_rows() * PITCH<SIDE>;
#pragma unroll 1
    for (int first = threadIdx.y * TILE_WIDTH + threadIdx.x; first < size;
         first += LOADS_IN_FLIGHT * THREADS) {
        Sample samples[LOADS_IN_FLIGHT];
#pragma unroll
        for (int i = 0, at = first; i < LOADS_IN_FLIGHT; i++, at += THREADS)
            samples[i] = fetch<Sample>(job, tile, at % PITCH<SIDE>, at / PITCH<SIDE>);
#pragma unroll
        for (int i = 0, at = first; i < LOADS_IN_FLIGHT; i++, at += THREADS)
            if (at < size)
                held[at] = samples[i];
    }
}

/* One tap for the whole run, whose samples lie `STEP` apart. */
template <int STEP> __device__ void add_tap(float weight, const float *samples, float (&sums)[RUN])
{
#pragma unroll
    for (int i = 0; i < RUN; i++)
        sums[i] = fmaf(weight, samples[i * STEP], sums[i]);
}

template <int SIDE>
__device__ void add_whole(const wh_taps &taps, tiling<SIDE> tile, const float *held,
                          float (&sums)[RUN])
{
    const float *corner = held + threadIdx.y * RUN * PITCH<SIDE> + threadIdx.x;
#pragma unroll
    for (int y = 0; y < tile.kernel_height; y++)
#pragma unroll
        for (int x = 0; x < tile.kernel_width; x++)
            add_tap<PITCH<SIDE>>(taps.weights[y * tile.kernel_width + x],
                                 corner + y * PITCH<SIDE> + x, sums);
}

template <int SIDE>
__device__ void add_part(const wh_taps &taps, tiling<SIDE> tile, int part, float *held,
                         float (&sums)[RUN])
{
    float *passed = held + tile.held_rows() * PITCH<SIDE>;
    for (int y = threadIdx.y; y < tile.held_rows(); y += RUNS) {
        float sum = 0;
        for (int x = 0; x < tile.kernel_width; x++)
            sum = fmaf(wh_taps_row(&taps, part)[x], held[y * PITCH<SIDE> + threadIdx.x + x], sum);
        passed[y * TILE_WIDTH + threadIdx.x] = sum;
    }
    __syncthreads();
    const float *corner = passed + threadIdx.y * RUN * TILE_WIDTH + threadIdx.x;
    for (int y = 0; y < tile.kernel_height; y++)
        add_tap<TILE_WIDTH>(wh_taps_column(&taps, part)[y], corner + y * TILE_WIDTH, sums);
    __syncthreads();
}

template <int SIDE>
__global__ void __launch_bounds__(THREADS) convolve_tiles(const __grid_constant__ tiles_job job)
{
    extern __shared__ float held[];
    const tiling<SIDE> tile(job.taps);
    if (job.source.depth == WHORL_DEPTH_8)
        hold_tile<uint8_t>(job, tile, held);
    else if (job.source.depth == WHORL_DEPTH_16)
        hold_tile<uint16_t>(job, tile, held);
    else
        hold_tile<float>(job, tile, held);
    __syncthreads();
    float sums[RUN] = {};
    if (!job.taps.parts)
        add_whole(job.taps, tile, held, sums);
    for (int part = 0; part < job.taps.parts; part++)
        add_part(job.taps, tile, part, held, sums);

    const whorl_raster &target = job.target;
    const int x = blockIdx.x * TILE_WIDTH + threadIdx.x;
    const int top = blockIdx.y * TILE_HEIGHT + threadIdx.y * RUN;
#pragma unroll
    for (int i = 0; i < RUN; i++)
        if (x < target.width && top + i < target.height)
            wh_sample_set(wh_raster_row(&target, top + i), target.depth,
                          x * target.channels + blockIdx.z, sums[i]);
}

template <int SIDE> void queue_sized(const wh_convolution &job, cudaStream_t stream)
{
    const whorl_raster &source = *job.source;
    const dim3 tiles((source.width - 1) / TILE_WIDTH + 1, (source.height - 1) / TILE_HEIGHT + 1,
                     source.channels);
    const size_t shared = sizeof(float) * tiling<SIDE>(*job.taps).held_rows() *
                          (PITCH<SIDE> + (job.taps->parts ? TILE_WIDTH : 0));
    convolve_tiles<SIDE><<<tiles, dim3(TILE_WIDTH, RUNS), shared, stream>>>(
        {source, *job.target, job.border, *job.taps});
}

void queue_tiles(const wh_convolution &job, cudaStream_t stream)
{
    const int side = job.taps->width == job.taps->height ? job.taps->width : ANY_SIDE;
    if (side == 3)
        queue_sized<3>(job, stream);
    else if (side == 5)
        queue_sized<5>(job, stream);
    else if (side == 7)
        queue_sized<7>(job, stream);
    else if (side == 9)
        queue_sized<9>(job, stream);
    else
        queue_sized<ANY_SIDE>(job, stream);
}

} // namespace

whorl_status wh_convolve_resident(const wh_convolution *job, void *stream, whorl_error *error)
{
    if (!wh_queue_strips(*job, static_cast<cudaStream_t>(stream)))
        queue_tiles(*job, static_cast<cudaStream_t>(stream));
    return wh_cuda_status(cudaGetLastError(), error);
}
