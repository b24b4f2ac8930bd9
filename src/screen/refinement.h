/* The middle stage of a search: a closer look at a print that screened well by its sketches.
 *
 * The screen's best alignment is rigid, and only each lane's two partners could vote for it. Here
 * it is stretched to fit, every minutia of the print is paired under it, and those that the probe
 * should have shown count against it. */
#ifndef WH_SCREEN_REFINEMENT_H
#define WH_SCREEN_REFINEMENT_H

#include "screen/kernel.h"
#include "screen/lane_grid.h"

/* From 0 to WH_MAX_PANEL_SCORE, and the same on every processor. */
int wh_refine_print(wh_screen_kernels kernels, const wh_lane_grid *grid, const wh_sketches *prints,
                    size_t print);

#endif
