/* Finding the mix of a colour image's channels that shows a mark's ridges best. */
#ifndef WH_EXTRACT_BEST_MIX_H
#define WH_EXTRACT_BEST_MIX_H

#include "whorl/channel.h"
#include "whorl/raster.h"
#include "whorl/template.h"

typedef struct wh_best_mix {
    bool found; /* false unless it is clearly better than the luma */
    whorl_channel_mix weights;
    double level, spread; /* the mean and standard deviation of the mark in that mix */
} wh_best_mix;

/* `colour` is the print's image in three channels. Only the print's region is looked at, which must
 * have been checked. The ridges come out dark, or light if the print says that they are. */
whorl_status wh_find_best_mix(const whorl_raster *colour, const whorl_print *print,
                              wh_best_mix *best, whorl_error *error);

#endif
