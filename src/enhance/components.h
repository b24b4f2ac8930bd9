/* Cleaning a mask, and judging its connected parts. */
#ifndef WH_ENHANCE_COMPONENTS_H
#define WH_ENHANCE_COMPONENTS_H

#include "enhance/ridges.h"

/* A majority vote within `radius` periods rounds the outline, and takes away strips such as lines
 * and edges. */
whorl_status wh_round_outline(wh_ridges *ridges, float radius, whorl_error *error);

/* Collects the cells connected to `start` that are on its side of the mask, marks them as seen, and
 * returns their number. */
int wh_flood(const wh_plane *mask, int start, bool *seen, int *cells, bool *touches_edge);

typedef struct wh_component_rule {
    float min_area, min_sure_area; /* in square periods */
    float
        max_straightness; /* length of the mean doubled direction; 0.998 is a spread of 2 degrees */
} wh_component_rule;

/* Fills small holes, and drops components that are small, straight, or have too few cells where
 * `sure` is 1. WHORL_ERR_POOR if none is left. */
whorl_status wh_keep_prints(wh_ridges *ridges, const wh_plane *sure, wh_component_rule rule,
                            whorl_error *error);

static inline whorl_status wh_fail_no_print(bool any_ruled, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_POOR, "no ridges: %s",
                   any_ruled ? "the only pattern in the image is of straight lines"
                             : "no part of the image has the pattern of a fingerprint");
}

#endif
