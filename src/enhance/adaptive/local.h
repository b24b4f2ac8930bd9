/* Local analysis: the dominant wave around each cell of the grid. */
#ifndef WH_ENHANCE_ADAPTIVE_LOCAL_H
#define WH_ENHANCE_ADAPTIVE_LOCAL_H

#include "enhance/adaptive/spectrum.h"
#include "enhance/ridges.h"

#define WH_WINDOW_PERIODS 3.3f /* k: the side of the first window tried */

/* One wave per cell, for the caller to free; those off the mask have quality 0. */
whorl_status wh_local_waves(const wh_plane *detail, const wh_ridges *ridges, int threads,
                            wh_wave **waves, whorl_error *error);

#endif
