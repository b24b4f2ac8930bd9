/* What adaptive.c shares with its twin on the GPU. */
#ifndef WH_ENHANCE_ADAPTIVE_ADAPTIVE_COMMON_H
#define WH_ENHANCE_ADAPTIVE_ADAPTIVE_COMMON_H

#include <stdbool.h>

#include "base/numeric.h"

static const float FAINT_RESPONSE = 0.1f;

/* In a mark, a longer global period is more likely the clutter's than the skin's. */
static const float MAX_LATENT_PERIOD = 10;

WH_INLINE float believed_period(float global, bool latent)
{
    return latent ? wh_minf(global, MAX_LATENT_PERIOD) : global;
}

#endif
