/* The convex hull of a print's minutiae, as its reach in sixteen directions. Unlike an exact
 * hull, this needs no special case for few or collinear points. */
#ifndef WH_MATCH_DESCRIPTORS_HULL_H
#define WH_MATCH_DESCRIPTORS_HULL_H

#include "template/frame.h"

enum {
    WH_HULL_SIDES = 16
};

/* A point is inside when normal . point <= reach on every side. */
typedef struct wh_hull {
    float normal_x[WH_HULL_SIDES], normal_y[WH_HULL_SIDES];
    float reach[WH_HULL_SIDES];
} wh_hull;

WH_DEVICE_FN void wh_hull_fill(wh_hull *hull, const whorl_template *features);

/* How far inside a point lies; negative outside. */
WH_DEVICE_FN float wh_hull_depth(const wh_hull *hull, wh_point point);

#endif
