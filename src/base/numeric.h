/* Small arithmetic that every stage needs. */
#ifndef WH_BASE_NUMERIC_H
#define WH_BASE_NUMERIC_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/host_device.h"

#define WH_PI 3.14159265358979323846f
#define WH_PI_DOUBLE 3.14159265358979323846
#define WH_LN_2 0.69314718055994530942
#define WH_LN_10 2.30258509299404568402
#define WH_SQRT_HALF 0.70710678118654752440
#define WH_COUNT(array) (sizeof(array) / sizeof *(array))

WH_INLINE int wh_min(int a, int b)
{
    return a < b ? a : b;
}

WH_INLINE int wh_max(int a, int b)
{
    return a > b ? a : b;
}

WH_INLINE int wh_clamp(int value, int low, int high)
{
    return wh_min(wh_max(value, low), high);
}

WH_INLINE size_t wh_min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

WH_INLINE size_t wh_max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* Unlike fminf and fmaxf, these two become a single instruction. */
WH_INLINE float wh_minf(float a, float b)
{
    return a < b ? a : b;
}

WH_INLINE float wh_maxf(float a, float b)
{
    return a > b ? a : b;
}

WH_INLINE float wh_clampf(float value, float low, float high)
{
    return wh_minf(wh_maxf(value, low), high);
}

WH_INLINE float wh_square(float value)
{
    return value * value;
}

WH_INLINE int wh_round(float value)
{
    return (int)lrintf(value);
}

/* For positive floats, these order as the floats do. */
WH_INLINE uint32_t wh_float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

WH_INLINE float wh_bits_float(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The natural logarithm to five places, the same on every device and fit for vector code. */
WH_INLINE float wh_log(float value)
{
    const int32_t root_half = 0x3F3504F3;
    const int mantissa_bits = 23;
    const int32_t bits = (int32_t)wh_float_bits(value);
    const int32_t exponent = (bits - root_half) >> mantissa_bits;
    const float mantissa = wh_bits_float((uint32_t)(bits - exponent * (1 << mantissa_bits)));
    const float t = (mantissa - 1) / (mantissa + 1);
    return t * (2 + t * t * (2 / 3.0f + t * t * (2 / 5.0f))) + (float)exponent * (float)WH_LN_2;
}

WH_INLINE int wh_count_bits(uint64_t bits)
{
#ifdef __CUDA_ARCH__
    return __popcll(bits);
#else
    return __builtin_popcountll(bits);
#endif
}

/* The place of the lowest set bit, of which there must be one. */
WH_INLINE int wh_lowest_bit(uint64_t bits)
{
#ifdef __CUDA_ARCH__
    return __ffsll((long long)bits) - 1;
#else
    return __builtin_ctzll(bits);
#endif
}

/* Negative, zero or positive, as qsort wants. */
#define WH_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
