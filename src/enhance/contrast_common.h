/* What contrast.c shares with its twin on the GPU. */
#ifndef WH_ENHANCE_CONTRAST_COMMON_H
#define WH_ENHANCE_CONTRAST_COMMON_H

#include <stdbool.h>

#include "base/numeric.h"

static const float BACKGROUND_RADIUS = 0.5f; /* periods */
static const float AMPLITUDE_RADIUS = 0.45f; /* periods */
static const float FAINT_GREYS = 4;

/* Contrast is the mean difference in grey between pixels SLOPE_SPAN apart. */
enum {
    SLOPE_SPAN = 3
};
static const float CONTRAST_RADIUS = 0.5f; /* periods */
static const float FLAT_GREYS = 1;
/* Also flat: below this share of the contrast where the image is busy. A mark may be far fainter
 * than what it lies on. */
static const float FLAT_SHARE = 0.15f;
static const float FLAT_SHARE_LATENT = 0.04f;
/* Lines, edges and lettering are narrow, and stand out from the contrast around them. */
static const float STROKE_RADIUS = 3; /* periods */
static const float STROKE_RATIO = 4;
static const float PATCHINESS_RADIUS = 1; /* periods: a wet print shows its valleys in pieces */

/* `busy` is the busy contrast of the broad plane. */
WH_INLINE float flat_contrast(float busy, bool latent)
{
    return wh_maxf(FLAT_GREYS, busy * (latent ? FLAT_SHARE_LATENT : FLAT_SHARE));
}

WH_INLINE bool worth_analysing(float contrast, float broad, float flat)
{
    return contrast >= flat && contrast <= STROKE_RATIO * broad;
}

/* A wave's squared amplitude is the local mean of this. */
WH_INLINE float wave_power(float value)
{
    return 2 * wh_square(value);
}

WH_INLINE float levelled(float value, float mean_power, float faint)
{
    return value / sqrtf(fabsf(mean_power) + faint * faint);
}

#endif
