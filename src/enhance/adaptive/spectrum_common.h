/* What spectrum.c shares with its twin on the GPU. */
#ifndef WH_ENHANCE_ADAPTIVE_SPECTRUM_COMMON_H
#define WH_ENHANCE_ADAPTIVE_SPECTRUM_COMMON_H

#include "enhance/adaptive/spectrum.h"

enum {
    TOP_BIN = WH_BINS - 1
};

static const float TYPICAL_BIN = 4.1f; /* where the global period falls */
static const int LOWEST_BIN = 2;
static const float MAIN_LOBE = 1.8f; /* radius of a Hamming window's peak, in cycles per window */
static const float TINY_POWER = 1e-6f;

/* Bin (u, v) of the half plane u >= 0 is at [TOP_BIN + v][u]. */
typedef struct spectrum {
    float power[2 * TOP_BIN + 1][WH_BINS];
} spectrum;

typedef struct peak {
    int u, v;
    float power;
} peak;

WH_INLINE int window_radius(float period, float periods)
{
    return (int)(periods * period / 2);
}

WH_INLINE float bin_frequency_for(float period)
{
    return 1 / (TYPICAL_BIN * period);
}

WH_INLINE float hamming_at(float offset, int radius)
{
    return 0.54f + 0.46f * cosf(WH_PI * offset / (float)radius);
}

/* Sets bins (u, v) and (u, -v) from the patch's products with a wave down and a wave across. */
WH_INLINE void set_powers(spectrum *bins, int u, int v, float cos_cos, float cos_sin, float sin_cos,
                          float sin_sin)
{
    bins->power[TOP_BIN + v][u] = wh_square(cos_cos - sin_sin) + wh_square(cos_sin + sin_cos);
    bins->power[TOP_BIN - v][u] = wh_square(cos_cos + sin_sin) + wh_square(cos_sin - sin_cos);
}

WH_INLINE float power_at(const spectrum *bins, int u, int v)
{
    return u < 0 ? bins->power[TOP_BIN - v][-u] : bins->power[TOP_BIN + v][u];
}

WH_INLINE bool in_band(int u, int v)
{
    const int squared = u * u + v * v;
    return squared >= LOWEST_BIN * LOWEST_BIN && squared < TOP_BIN * TOP_BIN;
}

WH_INLINE bool is_summit(const spectrum *bins, int u, int v)
{
    const float power = power_at(bins, u, v);
    return power >= power_at(bins, u - 1, v) && power >= power_at(bins, u + 1, v) &&
           power >= power_at(bins, u, v - 1) && power >= power_at(bins, u, v + 1);
}

WH_INLINE bool in_lobe(int u, int v, float centre_u, float centre_v, float lobe)
{
    const float direct = wh_square((float)u - centre_u) + wh_square((float)v - centre_v);
    const float mirrored = wh_square((float)u + centre_u) + wh_square((float)v + centre_v);
    return wh_minf(direct, mirrored) <= lobe * lobe;
}

/* Fits a Gaussian to the peak and its neighbours along one axis. Returns the offset of its top,
 * and multiplies `power` by how much higher that is. */
WH_INLINE float interpolate(const spectrum *bins, peak top, int du, int dv, float *power)
{
    const float before = logf(power_at(bins, top.u - du, top.v - dv) / top.power + TINY_POWER);
    const float after = logf(power_at(bins, top.u + du, top.v + dv) / top.power + TINY_POWER);
    if (before + after > -TINY_POWER)
        return 0;
    const float offset = wh_clampf((before - after) / (2 * (before + after)), -0.5f, 0.5f);
    *power *= expf((after - before) * offset / 4);
    return offset;
}

/* In bins. */
WH_INLINE float lobe_radius(int side, float bin_frequency)
{
    return MAIN_LOBE / ((float)side * bin_frequency);
}

/* The wave of a peak at (u, v). `gain` is the sum of the window along one axis. */
WH_INLINE wh_wave wave_of(float u, float v, float power, float rival, float bin_frequency,
                          float gain)
{
    const float square_wave_peak = 3 / WH_PI * wh_square(gain);
    const float squared = u * u + v * v;
    return (wh_wave){
        .flow_cos = (v * v - u * u) / squared,
        .flow_sin = 2 * u * v / squared,
        .period = 1 / (sqrtf(squared) * bin_frequency),
        .quality = sqrtf(power) / square_wave_peak + wh_maxf(0, 1 - sqrtf(rival / power)),
    };
}

#endif
