/* What the ridge network says of an image, as a plane for each quantity. */
#ifndef WH_ENHANCE_LEARNED_RIDGE_PLANES_H
#define WH_ENHANCE_LEARNED_RIDGE_PLANES_H

#include "base/bump.h"
#include "enhance/pinned_pool.h"
#include "enhance/plane.h"
#include "nn/tensor.h"

WHORL_BEGIN

/* Directions are counter-clockwise on screen, and their vectors are shorter when unsure. */
enum {
    WH_FLOW_COS, /* of twice the ridges' direction */
    WH_FLOW_SIN,
    WH_LOG_PERIOD, /* relative to WH_USUAL_PERIOD */
    WH_PRESENCE,   /* the chance that ridges were left here */
    WH_CLARITY,    /* the expected correlation of the response with those ridges */
    WH_RESPONSE,   /* 1 on a dark crest, 0 when unsure */
    WH_HEAT,
    WH_HEAT_COS,
    WH_HEAT_SIN,
    WH_RIDGE_PLANES,
};
#define WH_USUAL_PERIOD 9

/* The network's coarse output has the planes before the response. Its fine one has the response of
 * a cell's four pixels, row by row, and then the rest. */
enum {
    WH_COARSE_STEP = 4, /* pixels to a side of a cell */
    WH_FINE_STEP = 2,
    WH_COARSE_CHANNELS = WH_RESPONSE,
    WH_FINE_CHANNELS = WH_FINE_STEP * WH_FINE_STEP + WH_RIDGE_PLANES - WH_HEAT,
};

typedef struct wh_ridge_net_output {
    wh_plane planes[WH_RIDGE_PLANES];
    wh_host_block *block; /* in which they lie */
} wh_ridge_net_output;

WH_INLINE int wh_ridge_plane_step(int plane)
{
    return plane < WH_RESPONSE ? WH_COARSE_STEP : plane == WH_RESPONSE ? 1 : WH_FINE_STEP;
}

/* Lays out the planes of an image of this size, one after another. */
void wh_place_ridge_planes(int width, int height, wh_bump *bump, wh_ridge_net_output *output);

/* Such planes, not yet set, and pinned if there is a pool. After a failure, too, the caller frees
 * them. */
whorl_status wh_ridge_net_output_new(wh_pinned_pool *pool, int width, int height,
                                     wh_ridge_net_output *output, whorl_error *error);
void wh_ridge_net_output_free(wh_ridge_net_output *output);

/* From the coarse output and the fine one. */
void wh_fill_ridge_planes(const wh_tensor tensors[2], const wh_ridge_net_output *output);

WHORL_END

#endif
