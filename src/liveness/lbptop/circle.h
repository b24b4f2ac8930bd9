/* Where the neighbours of a centre lie, and how each is weighed, all in integers. */
#ifndef WH_LIVENESS_LBPTOP_CIRCLE_H
#define WH_LIVENESS_LBPTOP_CIRCLE_H

#include "whorl/lbptop.h"

enum {
    WH_LBP_CORNERS = 4,
    WH_LBP_WEIGHT_BITS = 54,
};

typedef struct wh_lbp_offset {
    int x, y, t;
} wh_lbp_offset;

typedef enum wh_lbp_reach {
    WH_LBP_ON_PIXEL, /* the first corner is the neighbour */
    WH_LBP_DIAGONAL, /* the short weights give the same bit as the long ones */
    WH_LBP_OBLIQUE,
} wh_lbp_reach;

/* Its bit is 1 if the sum of weight * (corner - centre) is not negative. */
typedef struct wh_lbp_neighbour {
    wh_lbp_reach reach;
    wh_lbp_offset corners[WH_LBP_CORNERS];
    int64_t weights[WH_LBP_CORNERS]; /* they add up to 2^WH_LBP_WEIGHT_BITS */
    int16_t short_weights[WH_LBP_CORNERS];
} wh_lbp_neighbour;

typedef struct wh_lbp_circle {
    int points;
    wh_lbp_neighbour neighbours[WHORL_LBP_MAX_POINTS];
} wh_lbp_circle;

/* The options must be checked, and their defaults filled in. */
void wh_lbp_circle_lay(const whorl_lbptop_options *options, whorl_lbp_plane plane,
                       wh_lbp_circle *circle);

#endif
