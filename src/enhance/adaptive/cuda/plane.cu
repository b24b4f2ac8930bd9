/* The twin of plane.c. A thread makes one value, so its cost grows with the radius. */
#include "enhance/adaptive/cuda/batch.cuh"

namespace wh_enhance
{
namespace
{

/* The row or the column through one value of a plane. Its ends continue outwards. */
struct line {
    const float *first;
    int stride, length;
    int place; /* of that value */

    __device__ float operator[](int i) const
    {
        return first[wh_clamp(i, 0, length - 1) * stride];
    }
};

__device__ line row_through(const wh_plane &shape, const float *values, int i)
{
    const int x = i % shape.width;
    return {values + i - x, 1, shape.width, x};
}

__device__ line column_through(const wh_plane &shape, const float *values, int i)
{
    return {values + i % shape.width, shape.width, shape.height, i / shape.width};
}

__device__ int radius_of(const image_state &work, reach radius)
{
    const float pixels = radius.periods * work.ridges.typical_period;
    if (radius.unit == reach::CELLS)
        return wh_cells(&work.ridges, radius.periods);
    return radius.unit == reach::PIXELS ? wh_round(pixels) : int(pixels) / work.ridges.step;
}

/* A box mean of box means. The inner box slides, and stops at the line's ends. */
__device__ float tent_mean(const line &in, int radius)
{
    const int first = max(in.place - radius, 0);
    float box = 0;
    for (int i = first - radius; i <= first + radius; i++)
        box += in[i];
    float sum = 0;
    for (int i = in.place - radius; i <= in.place + radius; i++) {
        if (i > first && i < in.length)
            box += in[i + radius] - in[i - radius - 1];
        sum += box;
    }
    return sum / wh_square(float(2 * radius + 1));
}

__device__ void blur_down(image_state &work, int i, plane from, reach radius)
{
    const wh_plane &source = plane_of(work, from);
    work.half_blurred[i] =
        tent_mean(column_through(source, source.values, i), radius_of(work, radius));
}

__device__ void blur_across(image_state &work, int i, plane to, reach radius)
{
    const wh_plane &result = plane_of(work, to);
    result.values[i] =
        tent_mean(row_through(result, work.half_blurred, i), radius_of(work, radius));
}

/* The least (sign 1) or greatest (sign -1) value within the radius. */
__device__ float extreme(const line &in, int radius, float sign)
{
    float least = INFINITY;
    for (int i = in.place - radius; i <= in.place + radius; i++)
        least = wh_minf(least, sign * in[i]);
    return sign * least;
}

__device__ void extreme_across(image_state &work, int i, plane target, reach radius, float sign)
{
    const wh_plane &source = plane_of(work, target);
    work.half_blurred[i] =
        extreme(row_through(source, source.values, i), radius_of(work, radius), sign);
}

__device__ void extreme_down(image_state &work, int i, plane target, reach radius, float sign)
{
    const wh_plane &result = plane_of(work, target);
    result.values[i] =
        extreme(column_through(result, work.half_blurred, i), radius_of(work, radius), sign);
}

__device__ void copy_value(image_state &work, int i, plane from, plane to)
{
    value(work, to, i) = value(work, from, i);
}

} // namespace

void copy(const batch &all, plane from, plane to)
{
    each_of<copy_value>(all, from, from, to);
}

void blur(const batch &all, plane from, plane to, reach radius)
{
    each_of<blur_down>(all, from, from, radius);
    each_of<blur_across>(all, to, to, radius);
}

void open(const batch &all, plane target, reach radius)
{
    const float signs[] = {1, -1};
    for (const float sign : signs) {
        each_of<extreme_across>(all, target, target, radius, sign);
        each_of<extreme_down>(all, target, target, radius, sign);
    }
}

} // namespace wh_enhance
