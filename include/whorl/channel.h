/* Which grey image is made of a colour one. */
#ifndef WHORL_CHANNEL_H
#define WHORL_CHANNEL_H

#include "whorl/common.h"

WHORL_BEGIN

typedef enum whorl_channel {
    /* For a latent, the mix that shows its ridges best, if that is clearly better than grey. */
    WHORL_CHANNEL_AUTO,
    WHORL_CHANNEL_GREY, /* the luma of ITU-R BT.601 */
    WHORL_CHANNEL_RED,
    WHORL_CHANNEL_GREEN,
    WHORL_CHANNEL_BLUE,
} whorl_channel;

/* The weight of each channel. Their magnitudes add up to 1. */
typedef struct whorl_channel_mix {
    double red, green, blue;
} whorl_channel_mix;

WHORL_END

#endif
