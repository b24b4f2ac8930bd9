/* The convex hull of a print's minutiae, as its reach in sixteen directions. Unlike an exact
 * hull, this needs no special case for few or collinear points. */
#ifndef WH_MATCH_OUTLINE_H
#define WH_MATCH_OUTLINE_H

#include "match/frame.h"

enum {
    WH_OUTLINE_SIDES = 16
};

/* A point is inside when normal . point <= reach on every side. */
typedef struct wh_outline {
    float normal_x[WH_OUTLINE_SIDES], normal_y[WH_OUTLINE_SIDES];
    float reach[WH_OUTLINE_SIDES];
} wh_outline;

WH_DEVICE_FN void wh_outline_fill(wh_outline *outline, const whorl_template *features);

/* How far inside a point lies; negative outside. */
WH_DEVICE_FN float wh_outline_depth(const wh_outline *outline, wh_point point);

#endif
