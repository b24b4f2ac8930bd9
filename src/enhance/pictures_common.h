/* What pictures.c shares with its twin on the GPU. */
#ifndef WH_ENHANCE_PICTURES_COMMON_H
#define WH_ENHANCE_PICTURES_COMMON_H

#include "base/numeric.h"

enum {
    WHITE = 255
};

static const float RESPONSE_GAIN = 1.5f; /* saturates the crests, and keeps the edges soft */

WH_INLINE uint8_t grey(float share)
{
    return (uint8_t)wh_round(wh_clampf(share, 0, 1) * WHITE);
}

WH_INLINE uint8_t ridge_grey(float response)
{
    return response == 0 ? (uint8_t)WHITE : grey((1 - RESPONSE_GAIN * response) / 2);
}

#endif
