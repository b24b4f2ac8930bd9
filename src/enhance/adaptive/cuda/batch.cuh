/* A batch as the kernels see it. Each launch serves every image, one to a row of the grid, and all
 * that depends on an image's period is prepared on the GPU, so the host waits only once. Sums that
 * threads share are integers or have a fixed order, so that results can be repeated. */
#ifndef WH_ENHANCE_ADAPTIVE_CUDA_BATCH_CUH
#define WH_ENHANCE_ADAPTIVE_CUDA_BATCH_CUH

#include "enhance/adaptive/spectrum.h"
#include "enhance/adaptive/stages.h"
#include "enhance/components.h"

namespace wh_enhance
{

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr int WARPS = THREADS / WARP;

/* One image. Its pointers are to the GPU, and what they point at starts undefined. */
struct image_state {
    const uint8_t *pixels;
    bool latent;

    uint8_t *quantised;
    wh_plane detail;
    wh_wave *waves;
    wh_ridges ridges;
    uint8_t *picture; /* or NULL */

    /* For any stage's own use. */
    wh_plane spare, spare_grids[3];
    float *half_blurred;
    void *scratch; /* as large as the greatest of the stages' needs, below */

    bool flat, any_print, any_ruled;
    int print_cells;

    __host__ __device__ int width() const
    {
        return detail.width;
    }

    __host__ __device__ int height() const
    {
        return detail.height;
    }
};

struct batch {
    image_state *states;
    int count;
    int mean_pixels, mean_cells;
    cudaStream_t stream;

    /* Enough blocks for an image of the mean size. They take more turns at a larger one. */
    dim3 grid(int mean_items, int per_block) const
    {
        return dim3((mean_items + per_block - 1) / per_block, count);
    }
};

/* How the host names the same plane of every image. */
enum plane {
    DETAIL,
    RESPONSE,
    SPARE,
    FLOW_COS, /* from here on, of the grid */
    FLOW_SIN,
    PERIOD,
    CLARITY,
    MASK,
    GRID_A,
    GRID_B,
    GRID_C,
};

__device__ inline const wh_plane &plane_of(const image_state &work, plane name)
{
    switch (name) {
    case DETAIL:
        return work.detail;
    case RESPONSE:
        return work.ridges.response;
    case SPARE:
        return work.spare;
    case FLOW_COS:
        return work.ridges.flow_cos;
    case FLOW_SIN:
        return work.ridges.flow_sin;
    case PERIOD:
        return work.ridges.period;
    case CLARITY:
        return work.ridges.clarity;
    case MASK:
        return work.ridges.mask;
    default:
        return work.spare_grids[name - GRID_A];
    }
}

__device__ inline float &value(const image_state &work, plane name, int i)
{
    return plane_of(work, name).values[i];
}

template <auto Function, typename... Arguments>
__global__ void __launch_bounds__(THREADS)
    each_kernel(image_state *states, plane like, Arguments... arguments)
{
    image_state &work = states[blockIdx.y];
    const int count = int(wh_plane_area(&plane_of(work, like)));
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS)
        Function(work, i, arguments...);
}

/* Calls Function(state, i, arguments...) for each index of a plane of every image. */
template <auto Function, typename... Arguments>
void each_of(const batch &all, plane like, Arguments... arguments)
{
    const dim3 grid = all.grid(like < FLOW_COS ? all.mean_pixels : all.mean_cells, THREADS);
    each_kernel<Function><<<grid, THREADS, 0, all.stream>>>(all.states, like, arguments...);
}

template <auto Function, typename... Arguments>
void each_pixel(const batch &all, Arguments... arguments)
{
    each_of<Function>(all, DETAIL, arguments...);
}

template <auto Function, typename... Arguments>
void each_cell(const batch &all, Arguments... arguments)
{
    each_of<Function>(all, MASK, arguments...);
}

__device__ inline int lane()
{
    return threadIdx.x % WARP;
}

__device__ inline int warp()
{
    return threadIdx.x / WARP;
}

/* These two give every lane the same result. */
template <typename Value> __device__ Value warp_sum(Value value)
{
    for (int distance = 1; distance < WARP; distance *= 2)
        value += __shfl_xor_sync(~0U, value, distance);
    return value;
}

template <typename Value> __device__ Value warp_max(Value value)
{
    for (int distance = 1; distance < WARP; distance *= 2)
        value = max(value, __shfl_xor_sync(~0U, value, distance));
    return value;
}

/* Every thread of the block calls it, and gets the sum. */
template <typename Value> __device__ Value block_sum(Value value)
{
    __shared__ Value sums[WARP];
    value = warp_sum(value);
    __syncthreads();
    if (lane() == 0)
        sums[warp()] = value;
    __syncthreads();
    return warp_sum(lane() < blockDim.x / WARP ? sums[lane()] : 0);
}

/* A radius in ridge periods, and how it becomes a whole number. */
struct reach {
    float periods;
    enum {
        CELLS, /* as by wh_cells */
        CELLS_DOWN,
        PIXELS
    } unit = CELLS;
};

/* Each is in the .cu file named as its C twin. They only launch kernels: wh_gpu_stream_wait
 * reports.
 */
void copy(const batch &all, plane from, plane to);
void blur(const batch &all, plane from, plane to, reach radius);
void open(const batch &all, plane target, reach radius);
void smqt(const batch &all);
void global_period(const batch &all);
void mask_by_contrast(const batch &all);
void ridge_detail(const batch &all);
void level(const batch &all, plane waves, float faint);
void local_waves(const batch &all);
void smooth_waves(const batch &all);
void segment(const batch &all);
void round_outline(const batch &all, float radius);
void keep_prints(const batch &all, plane sure, wh_component_rule rule);
void filter(const batch &all, plane source, wh_kernel_shape shape);
void measure_clarity(const batch &all);
void ridge_picture(const batch &all);

/* The bytes of a state's `scratch` that a stage needs. */
size_t smqt_scratch_size();
size_t period_scratch_size(int width, int height);
size_t contrast_scratch_size();
size_t local_scratch_size();
size_t components_scratch_size(size_t cells);
size_t filter_scratch_size();

} // namespace wh_enhance

#endif
