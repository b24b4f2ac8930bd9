/* The inside of a prepared probe. */
#ifndef WH_MATCH_PROBE_H
#define WH_MATCH_PROBE_H

#include "match/shape.h"
#include "match/spline.h"
#include "whorl/match.h"

struct whorl_probe {
    whorl_template *features;
    wh_shape shape;
    /* Point i is minutia i, and point count + i a short step along its direction. */
    wh_spline_points points;
    int max_rotation; /* in angle steps, either way */
    wh_cylinder_kernels kernels;
};

/* The most that the directions of two paired minutiae may differ. */
static inline int wh_probe_max_turn(const whorl_probe *probe)
{
    const int direction_error = WH_TURN / 16;
    return wh_min(probe->max_rotation + direction_error, WH_HALF_TURN);
}

#endif
