/* What local.c shares with its twin on the GPU. */
#ifndef WH_ENHANCE_ADAPTIVE_LOCAL_COMMON_H
#define WH_ENHANCE_ADAPTIVE_LOCAL_COMMON_H

#include "enhance/adaptive/stages.h"

static const float WINDOW_CHANGE = 0.3f;   /* eta */
static const float REEXAMINE_BELOW = 1.0f; /* Q_T */

WH_INLINE wh_wave better(wh_wave a, wh_wave b)
{
    return b.quality > a.quality ? b : a;
}

#endif
