/* Comparisons of floats, gathered into a word. */
#ifndef WH_BASE_FLAG_BITS_H
#define WH_BASE_FLAG_BITS_H

#include <stdint.h>

enum {
    WH_FLAG_BITS = 32
};

/* Bit i says whether value i times `sign` is above `bound`, for up to WH_FLAG_BITS values. In a
 * WH_VECTORISED function this takes a few instructions for each vector. */
static inline uint32_t wh_bits_above(const float *values, int count, float sign, float bound)
{
    uint32_t bits = 0;
#pragma omp simd reduction(| : bits)
    for (int i = 0; i < count; i++)
        bits |= (uint32_t)(values[i] * sign > bound) << i;
    return bits;
}

#endif
