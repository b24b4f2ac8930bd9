/* Textures that can be asked for at any point, in any order. */
#ifndef WH_SYNTH_NOISE_H
#define WH_SYNTH_NOISE_H

#include "synth/flow.h"

/* The random numbers that belong to one cell of an endless grid. */
static inline wh_random wh_noise_cell(uint64_t texture, int column, int row)
{
    return (wh_random){texture + ((uint64_t)(uint32_t)row << 32 | (uint32_t)column)};
}

static inline float wh_noise_corner(uint64_t texture, int column, int row)
{
    wh_random random = wh_noise_cell(texture, column, row);
    return wh_random_between(&random, -1, 1);
}

static inline float wh_blend(float from, float to, float share)
{
    return from + (to - from) * share;
}

/* Rises smoothly from 0 to 1 as `value` goes from `low` to `high`. */
static inline float wh_ease(float low, float high, float value)
{
    const float share = wh_clampf((value - low) / (high - low), 0, 1);
    return share * share * (3 - 2 * share);
}

/* Smooth noise from -1 to 1, in blobs about `size` across. */
static inline float wh_noise(uint64_t texture, wh_xy point, float size)
{
    /* A slanted grid does not show in the picture, and each size gets a pattern of its own. */
    const float x = (0.8f * point.x + 0.6f * point.y) / size + 64 * size;
    const float y = (0.8f * point.y - 0.6f * point.x) / size;
    const int column = (int)floorf(x);
    const int row = (int)floorf(y);
    const float across = wh_ease(0, 1, x - (float)column);
    float edges[2];
    for (int i = 0; i < 2; i++)
        edges[i] = wh_blend(wh_noise_corner(texture, column, row + i),
                            wh_noise_corner(texture, column + 1, row + i), across);
    return wh_blend(edges[0], edges[1], wh_ease(0, 1, y - (float)row));
}

#endif
