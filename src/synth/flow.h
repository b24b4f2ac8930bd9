/* The ridge flow of a made-up finger. Places are in finger units: the origin is the middle of the
 * print, x runs from -1 to 1 across it, and y points up. */
#ifndef WH_SYNTH_FLOW_H
#define WH_SYNTH_FLOW_H

#include "base/random.h"
#include "whorl/synth.h"

/* A print's height over its width. */
#define WH_FINGER_ASPECT 1.25f

typedef struct wh_xy {
    float x, y;
} wh_xy;

typedef struct wh_finger_flow {
    whorl_pattern pattern;
    int core_count; /* there are as many deltas; a whorl has two of each */
    wh_xy cores[2], deltas[2];
    float dome, dome_width; /* how steeply, and how broadly, the ridges arch over the middle */
    float quirks[6];        /* a quadratic in x and y that tilts the ridges */
} wh_finger_flow;

wh_finger_flow wh_finger_flow_random(wh_random *random);
wh_finger_flow wh_finger_flow_of_pattern(whorl_pattern pattern, wh_random *random);

/* The ridges' direction, in radians from -pi/2 to pi/2. */
float wh_finger_flow_direction(const wh_finger_flow *flow, wh_xy place);

/* How fast the ridges fan out when followed in `direction`, in radians per finger unit. */
float wh_finger_flow_spread(const wh_finger_flow *flow, wh_xy place, float direction);

/* The squared distance to the nearest core or delta; infinite in an arch. */
float wh_finger_flow_clearance(const wh_finger_flow *flow, wh_xy place);

/* 0 in the middle of the print and 1 on its edge, which is round at the tip and squarer below. */
static inline float wh_finger_outline(wh_xy place)
{
    const float across = wh_square(place.x);
    const float along = wh_square(place.y / WH_FINGER_ASPECT);
    return across + along - (place.y < 0 ? 0.6f : 0.1f) * across * along;
}

#endif
