/* What ridge_planes.c shares with its twin on the GPU. */
#ifndef WH_ENHANCE_LEARNED_RIDGE_PLANES_COMMON_H
#define WH_ENHANCE_LEARNED_RIDGE_PLANES_COMMON_H

#include "enhance/learned/ridge_planes.h"

/* The logistic function to six places, the same on every device and fit for vector code. */
WH_INLINE float chance_of(float logit)
{
    const float surest = 30;
    const int mantissa_bits = 23;
    const int exponent_bias = 127;
    const float power = wh_clampf(logit, -surest, surest) * (float)(-1 / WH_LN_2);
    const int exponent = (int)(power + ((float)exponent_bias + 0.5f));
    const float rest = (power - (float)(exponent - exponent_bias)) * (float)WH_LN_2;
    float series = 1;
    for (int term = 6; term > 0; term--)
        series = 1 + series * rest * (1 / (float)term);
    return 1 / (1 + series * wh_bits_float((uint32_t)exponent << mantissa_bits));
}

WH_INLINE bool holds_chances(int plane)
{
    return plane == WH_PRESENCE || plane == WH_CLARITY || plane == WH_HEAT;
}

/* What the network gives for a point of a plane, which for chances is a logit. */
WH_INLINE float network_value(const wh_tensor *coarse, const wh_tensor *fine, int plane, size_t x,
                              size_t y)
{
    if (plane < WH_RESPONSE)
        return coarse->values[(y * (size_t)coarse->width + x) * WH_COARSE_CHANNELS + (size_t)plane];
    if (plane > WH_RESPONSE)
        return fine->values[(y * (size_t)fine->width + x + 1) * WH_FINE_CHANNELS -
                            (size_t)(WH_RIDGE_PLANES - plane)];
    const size_t cell = y / WH_FINE_STEP * (size_t)fine->width + x / WH_FINE_STEP;
    return fine
        ->values[cell * WH_FINE_CHANNELS + y % WH_FINE_STEP * WH_FINE_STEP + x % WH_FINE_STEP];
}

#endif
