/* What filter.c shares with its twin on the GPU. */
#ifndef WH_ENHANCE_ADAPTIVE_FILTER_COMMON_H
#define WH_ENHANCE_ADAPTIVE_FILTER_COMMON_H

#include "enhance/adaptive/kernels.h"
#include "enhance/adaptive/stages.h"
#include "template/angle.h"

enum {
    BLOCK = WH_FILTER_BLOCK,
    DIRECTIONS = 32,
    PERIODS = 10,
    TYPICAL = 4, /* the number of the typical period among them */
};
static const float PERIOD_RATIO = 1.11f;

static const float MATCHED_TAPER = 0.25f; /* C */
static const float LONG_ACROSS = 0.28f;   /* standard deviations, in periods */
static const float LONG_ALONG = 0.42f;
static const float LONG_REACH = 2; /* standard deviations */

WH_INLINE float bank_period(float typical, int number)
{
    return typical * powf(PERIOD_RATIO, (float)(number - TYPICAL));
}

WH_INLINE int kernel_radius(wh_kernel_shape shape, float period, float cosine, float sine)
{
    if (shape == WH_KERNEL_MATCHED)
        return wh_round(period / (2 * wh_maxf(fabsf(cosine), fabsf(sine))));
    return (int)(LONG_REACH * LONG_ALONG * period);
}

/* What multiplies the wave at an offset given in periods; 0 leaves the tap out. */
WH_INLINE float envelope(wh_kernel_shape shape, float along, float across)
{
    if (shape == WH_KERNEL_MATCHED)
        return wh_maxf(0, cosf(2 * WH_PI * MATCHED_TAPER * along));
    const float squared = wh_square(along / LONG_ALONG) + wh_square(across / LONG_ACROSS);
    return squared > LONG_REACH * LONG_REACH ? 0 : expf(-squared / 2);
}

typedef struct kernel_sums {
    float envelope, wave, squared_wave; /* the last two weighted by the envelope */
} kernel_sums;

/* The tap at (x, y) of a half plane, before the kernel's mean and gain are known. The centre counts
 * half, as it stands for one pixel and not two. */
WH_INLINE float tap_envelope(wh_kernel_shape shape, float period, float cosine, float sine, int x,
                             int y, float *across)
{
    const float along = ((float)x * cosine - (float)y * sine) / period;
    *across = ((float)x * sine + (float)y * cosine) / period;
    return envelope(shape, along, *across) * (x || y ? 1 : 0.5f);
}

WH_INLINE void add_tap(kernel_sums *sums, float weight, float wave)
{
    sums->envelope += weight;
    sums->wave += weight * wave;
    sums->squared_wave += weight * wave * wave;
}

/* Makes the kernel's mean 0 and its gain 1. */
WH_INLINE float tap_weight(const kernel_sums *sums, float weight, float wave)
{
    const float mean = sums->wave / sums->envelope;
    return (wave - mean) * weight / (2 * (sums->squared_wave - mean * sums->wave));
}

typedef struct kernel_choice {
    int period, direction;
} kernel_choice;

/* For the block with this corner. */
WH_INLINE kernel_choice kernel_for(const wh_ridges *ridges, int left, int top)
{
    const float x = (float)left + (BLOCK - 1) / 2.0f;
    const float y = (float)top + (BLOCK - 1) / 2.0f;
    const float ratio = wh_grid_sample(ridges, &ridges->period, x, y) / ridges->typical_period;
    const int period = wh_round(wh_log(ratio) / wh_log(PERIOD_RATIO)) + TYPICAL;
    const float doubled = wh_radians_of(wh_grid_sample(ridges, &ridges->flow_cos, x, y),
                                        -wh_grid_sample(ridges, &ridges->flow_sin, x, y));
    const int direction = wh_round(doubled * (DIRECTIONS / (2 * WH_PI))) + DIRECTIONS;
    return (kernel_choice){wh_clamp(period, 0, PERIODS - 1), direction % DIRECTIONS};
}

#endif
