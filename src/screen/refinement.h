/* Refinement, between the screen and the matcher: a closer look at a print that screened well.
 *
 * The screen's best alignment is rigid, and only each lane's two partners could vote for it. Here
 * it is stretched to fit, every minutia of the print is paired under it, and those that the probe
 * should have shown count against it. By codes, the pairs' whole embeddings are compared. */
#ifndef WH_SCREEN_REFINEMENT_H
#define WH_SCREEN_REFINEMENT_H

#include "screen/kernel.h"
#include "screen/lane_grid.h"

typedef struct wh_refined_print {
    wh_sketches sketches; /* of it alone */
    /* Only by codes: as in its template, whose embeddings need not be aligned. */
    const wh_minutia *minutiae;
    const uint8_t *embeddings;
} wh_refined_print;

/* From the screen's anchor for the grid's panel. The score runs from 0 to WH_MAX_PANEL_SCORE. */
int wh_refine_print(const wh_lane_grid *grid, const wh_refined_print *print, wh_anchor anchor);

#endif
