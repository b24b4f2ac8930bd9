/* From the cells' separate waves to a smooth field. */
#ifndef WH_ENHANCE_ADAPTIVE_SMOOTH_H
#define WH_ENHANCE_ADAPTIVE_SMOOTH_H

#include "enhance/adaptive/spectrum.h"
#include "enhance/ridges.h"

/* Sets flow and period everywhere. The clarity becomes a first estimate, for segmentation: high
 * where the waves are pure and agree with their neighbours. The flow's weight goes
 * with its square. */
whorl_status wh_smooth_waves(const wh_wave *waves, int threads, wh_ridges *ridges,
                             whorl_error *error);

#endif
