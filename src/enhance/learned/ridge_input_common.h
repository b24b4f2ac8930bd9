/* The arithmetic of the ridge network's input, which the CPU and the GPU share. A blur is two sums
 * over a square, with the edge continued outwards. Sums are integers, so their order is free. */
#ifndef WH_ENHANCE_LEARNED_RIDGE_INPUT_COMMON_H
#define WH_ENHANCE_LEARNED_RIDGE_INPUT_COMMON_H

#include "base/numeric.h"
#include "nn/tensor.h"

enum {
    BOX_RADIUS = 8,
    BOX_SIDE = 2 * BOX_RADIUS + 1,
    BLUR_WEIGHT = BOX_SIDE * BOX_SIDE * BOX_SIDE * BOX_SIDE,
    DETAIL_PER_GREY = 8,
    POWER_SHIFT = 8, /* between the two sums of squared detail, which would overflow */
    DETAIL_LIMIT = 4,
};

/* To the nearest, ties to even. Unlike lrintf, it is fit for vector code. */
WH_INLINE int nearest(float value)
{
    const float shift = 12582912; /* 1.5 * 2^23, which leaves no bits for a fraction */
    return (int)(value + shift - shift);
}

WH_INLINE int grey_input(int grey)
{
    return nearest((float)(2 * grey - UINT8_MAX) * ((float)WH_INPUT_LIMIT / UINT8_MAX));
}

WH_INLINE int detail_of(int grey, int blurred_grey)
{
    return nearest((float)(grey * BLUR_WEIGHT - blurred_grey) *
                   ((float)DETAIL_PER_GREY / (float)BLUR_WEIGHT));
}

WH_INLINE int detail_input(int detail, int blurred_power)
{
    const float faint = 20.4f; /* a hundredth of the range of greys */
    const float contrast =
        sqrtf((float)blurred_power * ((float)(1 << POWER_SHIFT) / (float)BLUR_WEIGHT));
    const float levelled =
        wh_clampf((float)detail / (contrast + faint), -(float)DETAIL_LIMIT, (float)DETAIL_LIMIT);
    return nearest(levelled * ((float)WH_INPUT_LIMIT / (float)DETAIL_LIMIT));
}

#endif
