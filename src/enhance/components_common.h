/* What components.c shares with its twin on the GPU. */
#ifndef WH_ENHANCE_COMPONENTS_COMMON_H
#define WH_ENHANCE_COMPONENTS_COMMON_H

#include "enhance/components.h"

static const float MAX_HOLE_AREA = 60; /* square periods */

static const float MAJORITY = 0.5f;

/* In square periods. */
WH_INLINE float cell_area(const wh_ridges *ridges)
{
    return wh_square((float)ridges->step / ridges->typical_period);
}

WH_INLINE bool is_small_hole(float area, bool touches_edge)
{
    return !touches_edge && area <= MAX_HOLE_AREA;
}

WH_INLINE bool is_large_enough(wh_component_rule rule, float area, float sure_area)
{
    return area >= rule.min_area && sure_area >= rule.min_sure_area;
}

/* From the sums of an component's flow vectors and of their lengths. */
WH_INLINE bool is_straight(wh_component_rule rule, double cosines, double sines, double lengths)
{
    return hypot(cosines, sines) > rule.max_straightness * lengths;
}

#endif
