/* What one minutia of a probe expects to find around its partner. */
#ifndef WH_SCREEN_PROBE_WEIGHTS_H
#define WH_SCREEN_PROBE_WEIGHTS_H

#include "match/descriptors/descriptors.h"
#include "screen/kernel.h"

/* Fills the first `count` lanes of the panel's weights, for the minutiae with these numbers. */
void wh_weigh_lanes(const wh_descriptors *descriptors, const int *numbers, int count,
                    wh_panel *panel);

#endif
