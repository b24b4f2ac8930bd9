/* Small arithmetic that every stage needs. */
#ifndef WH_BASE_NUMERIC_H
#define WH_BASE_NUMERIC_H

#include <math.h>
#include <stddef.h>

#define WH_PI 3.14159265358979323846f
#define WH_COUNT(array) (sizeof(array) / sizeof *(array))

static inline int wh_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int wh_max(int a, int b)
{
    return a > b ? a : b;
}

static inline int wh_clamp(int value, int low, int high)
{
    return wh_min(wh_max(value, low), high);
}

static inline size_t wh_min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Unlike fminf and fmaxf, these two become a single instruction. */
static inline float wh_minf(float a, float b)
{
    return a < b ? a : b;
}

static inline float wh_maxf(float a, float b)
{
    return a > b ? a : b;
}

static inline float wh_clampf(float value, float low, float high)
{
    return wh_minf(wh_maxf(value, low), high);
}

static inline float wh_square(float value)
{
    return value * value;
}

static inline int wh_round(float value)
{
    return (int)lrintf(value);
}

/* Negative, zero or positive, as qsort wants. */
#define WH_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
