/* The twin of contrast.c. */
#include "enhance/adaptive/cuda/batch.cuh"
#include "enhance/contrast_common.h"

namespace wh_enhance
{
namespace
{

constexpr int SUMMING_THREADS = 1024;
constexpr plane BROAD = GRID_A;

__device__ float &flat_level(const image_state &work)
{
    return *static_cast<float *>(work.scratch);
}

__device__ void measure_contrast(image_state &work, int cell)
{
    const int step = work.ridges.step;
    const int left = cell % work.ridges.mask.width * step;
    const int top = cell / work.ridges.mask.width * step;
    int sum = 0;
    for (int y = top; y < min(top + step, work.height()); y++) {
        const uint8_t *row = work.pixels + y * work.width();
        const uint8_t *other = row + (y < SLOPE_SPAN ? SLOPE_SPAN : -SLOPE_SPAN) * work.width();
        for (int x = left; x < min(left + step, work.width()); x++)
            sum += abs(row[x] - other[x]) + abs(row[x] - row[abs(x - SLOPE_SPAN)]);
    }
    value(work, MASK, cell) = sum * (0.5f / (step * step));
}

__device__ float busy_contrast(const wh_plane &contrast)
{
    double sum = 0;
    double squares = 0;
    for (size_t i = threadIdx.x; i < wh_plane_area(&contrast); i += SUMMING_THREADS) {
        sum += contrast.values[i];
        squares += wh_square(contrast.values[i]);
    }
    sum = block_sum(sum);
    squares = block_sum(squares);
    return sum > 0 ? float(squares / sum) : 0;
}

/* A flat image goes on through the stages with an empty mask. */
__global__ void __launch_bounds__(SUMMING_THREADS) find_flat_level(image_state *states)
{
    image_state &work = states[blockIdx.x];
    const float busy = busy_contrast(work.ridges.mask);
    const float broadly_busy = busy_contrast(plane_of(work, BROAD));
    if (threadIdx.x == 0) {
        work.flat = busy < FLAT_GREYS;
        flat_level(work) = work.flat ? INFINITY : flat_contrast(broadly_busy, work.latent);
    }
}

__device__ void judge_contrast(image_state &work, int i)
{
    value(work, MASK, i) =
        worth_analysing(value(work, MASK, i), value(work, BROAD, i), flat_level(work));
}

__device__ void take_grey(image_state &work, int i)
{
    value(work, DETAIL, i) = work.quantised[i];
}

__device__ void subtract_grey(image_state &work, int i)
{
    value(work, DETAIL, i) -= work.quantised[i];
}

__device__ void take_power(image_state &work, int i, plane waves)
{
    value(work, SPARE, i) = wave_power(value(work, waves, i));
}

__device__ void divide_by_amplitude(image_state &work, int i, plane waves, float faint)
{
    value(work, waves, i) = levelled(value(work, waves, i), value(work, SPARE, i), faint);
}

} // namespace

size_t contrast_scratch_size()
{
    return sizeof(float);
}

void mask_by_contrast(const batch &all)
{
    each_cell<measure_contrast>(all);
    blur(all, MASK, MASK, {CONTRAST_RADIUS, reach::CELLS_DOWN});
    blur(all, MASK, BROAD, {PATCHINESS_RADIUS});
    open(all, BROAD, {STROKE_RADIUS});
    find_flat_level<<<all.count, SUMMING_THREADS, 0, all.stream>>>(all.states);
    each_cell<judge_contrast>(all);
}

void level(const batch &all, plane waves, float faint)
{
    each_pixel<take_power>(all, waves);
    blur(all, SPARE, SPARE, {AMPLITUDE_RADIUS, reach::PIXELS});
    each_pixel<divide_by_amplitude>(all, waves, faint);
}

void ridge_detail(const batch &all)
{
    each_pixel<take_grey>(all);
    blur(all, DETAIL, DETAIL, {BACKGROUND_RADIUS, reach::PIXELS});
    each_pixel<subtract_grey>(all);
    level(all, DETAIL, FAINT_GREYS);
}

} // namespace wh_enhance
