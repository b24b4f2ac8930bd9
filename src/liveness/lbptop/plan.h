/* Checked options, and all that follows from them for frames of one size. */
#ifndef WH_LIVENESS_LBPTOP_PLAN_H
#define WH_LIVENESS_LBPTOP_PLAN_H

#include "liveness/lbptop/circle.h"

typedef struct wh_lbp_plan {
    whorl_lbptop_options options; /* with no default left; the table is the plan's own */
    int width, height;
    int columns, rows; /* of centres */
    int before, after; /* frames that must have come on each side of a frame of centres */
    size_t bins[WHORL_LBP_PLANES];           /* 0 if not asked for */
    wh_lbp_circle circles[WHORL_LBP_PLANES]; /* of no points if not asked for */
} wh_lbp_plan;

whorl_status wh_lbp_plan_make(int width, int height, const whorl_lbptop_options *options,
                              wh_lbp_plan *plan, whorl_error *error);
void wh_lbp_plan_free(wh_lbp_plan *plan);

/* Copies a caller's frame so that its rows touch. */
void wh_lbp_pack(const wh_lbp_plan *plan, const uint8_t *pixels, size_t stride, uint8_t *packed);

#endif
