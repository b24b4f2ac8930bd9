/* The best mix of a picture's channels. */
#ifndef WH_PICTURE_MIX_STEPS_H
#define WH_PICTURE_MIX_STEPS_H

#include "extract/best_mix.h"
#include "picture/picture.h"

/* A mark's levels reach this many of its standard deviations each way. */
#define WH_SPREADS_IN_RANGE 2.5

/* Whether it has three channels, and they differ somewhere. */
bool wh_has_colour(const whorl_picture *picture);

/* wh_find_best_mix on the picture's area, for a print whose region has been checked. */
whorl_status wh_picture_find_mix(const whorl_picture *picture, const whorl_print *print,
                                 wh_best_mix *best, whorl_error *error);

#endif
