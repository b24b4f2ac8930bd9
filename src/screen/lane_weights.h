/* What each lane of a panel makes of a print's minutia. */
#ifndef WH_SCREEN_LANE_WEIGHTS_H
#define WH_SCREEN_LANE_WEIGHTS_H

#include "match/descriptors/descriptors.h"
#include "screen/panel.h"

/* Each fills in a zeroed panel whose lanes have been given their minutiae. */
void wh_weigh_sketches(const wh_descriptors *descriptors, wh_panel *panel);
void wh_weigh_codes(const wh_embedding *embeddings, wh_panel *panel);

#endif
