/* Removing a periodic background, such as a weave or a printed screen. */
#ifndef WH_PICTURE_PERIODIC_H
#define WH_PICTURE_PERIODIC_H

#include "enhance/plane.h"

/* Subtracts the waves whose peaks in the spectrum stand `decibels` above their surroundings. Ridges
 * curve, so their power is spread round a ring, and they stay. A tiny plane is refused. */
whorl_status wh_remove_periodic(wh_plane *plane, double decibels, const whorl_progress *progress,
                                whorl_error *error);

#endif
