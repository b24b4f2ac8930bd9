/* Contrast-limited adaptive histogram equalisation. */
#ifndef WH_PICTURE_CLAHE_H
#define WH_PICTURE_CLAHE_H

#include "enhance/plane.h"

/* The values run from 0 to 1. No bin of a tile's histogram counts for more than `limit` times the
 * mean, which bounds the gain. */
whorl_status wh_clahe(wh_plane *plane, int tile_side, float limit, const whorl_progress *progress,
                      whorl_error *error);

#endif
