/* What clarity.c shares with its twin on the GPU. */
#ifndef WH_ENHANCE_ADAPTIVE_CLARITY_COMMON_H
#define WH_ENHANCE_ADAPTIVE_CLARITY_COMMON_H

#include "base/numeric.h"

static const float RADIUS = 0.8f; /* periods */
/* Any filter's output resembles its input, so even noise correlates a little. */
static const float NOISE_CORRELATION = 0.35f;
static const float CLEAN_CORRELATION = 0.9f;

/* From the local means of detail * response and of their squares. */
WH_INLINE float clarity_of(float shared, float of_detail, float of_response)
{
    const float powers = of_detail * of_response;
    const float correlation = powers > 0 ? shared / sqrtf(powers) : 0;
    return wh_clampf((correlation - NOISE_CORRELATION) / (CLEAN_CORRELATION - NOISE_CORRELATION), 0,
                     1);
}

#endif
