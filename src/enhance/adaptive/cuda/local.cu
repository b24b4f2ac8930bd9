/* The twin of local.c, with a warp for each cell. */
#include "enhance/adaptive/cuda/batch.cuh"
#include "enhance/adaptive/cuda/spectrum.cuh"
#include "enhance/adaptive/local_common.h"

namespace wh_enhance
{
namespace
{

constexpr int SIZES = 3; /* the usual window, a larger and a smaller */

__device__ window *windows_of(const image_state &work)
{
    return static_cast<window *>(work.scratch);
}

__global__ void init_windows(image_state *states)
{
    const image_state &work = states[blockIdx.x];
    const float scales[SIZES] = {1, 1 + WINDOW_CHANGE, 1 - WINDOW_CHANGE};
    init_window(windows_of(work)[warp()], work.ridges.typical_period,
                WH_WINDOW_PERIODS * scales[warp()]);
}

__device__ wh_wave examine(const image_state &work, int cell, wave_room &shared)
{
    const int x = wh_cell_centre(&work.ridges, cell % work.ridges.mask.width);
    const int y = wh_cell_centre(&work.ridges, cell / work.ridges.mask.width);
    wh_wave wave = {};
#pragma unroll 1
    for (int size = 0; size < SIZES; size++) {
        wave = better(wave, dominant_wave(windows_of(work)[size], work.detail, x, y, shared));
        if (size == 0 && wave.quality >= REEXAMINE_BELOW)
            break;
    }
    return wave;
}

__global__ void __launch_bounds__(THREADS) examine_cells(image_state *states)
{
    __shared__ wave_room shared[WARPS];
    const image_state &work = states[blockIdx.y];
    const int cells = int(wh_plane_area(&work.ridges.mask));
    for (int cell = blockIdx.x * WARPS + warp(); cell < cells; cell += gridDim.x * WARPS) {
        const wh_wave wave =
            value(work, MASK, cell) > 0 ? examine(work, cell, shared[warp()]) : wh_wave{};
        if (lane() == 0)
            work.waves[cell] = wave;
    }
}

} // namespace

size_t local_scratch_size()
{
    return SIZES * sizeof(window);
}

void local_waves(const batch &all)
{
    init_windows<<<all.count, SIZES * WARP, 0, all.stream>>>(all.states);
    examine_cells<<<all.grid(all.mean_cells, WARPS), THREADS, 0, all.stream>>>(all.states);
}

} // namespace wh_enhance
