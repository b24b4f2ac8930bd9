/* Checked options, and all that follows from them for frames of one size. */
#ifndef WH_LIVENESS_LBP_PLAN_H
#define WH_LIVENESS_LBP_PLAN_H

#include "liveness/lbp_circle.h"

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

/* A uniform code's place among them all. With the top bit clear it is one run of ones, and the
 * runs that end at bit h come after the h(h+1)/2 that end lower. The rest mirror their inverses. */
static inline uint32_t wh_lbp_uniform_rank(uint32_t code, uint32_t points)
{
    const bool mirrored = code >> (points - 1);
    const uint32_t run = mirrored ? code ^ ((1U << points) - 1) : code;
    const uint32_t top = 31 - (uint32_t)__builtin_clz(run | 1);
    const uint32_t rank = top * (top + 1) / 2 + (uint32_t)__builtin_popcount(run);
    return mirrored ? points * (points - 1) + 1 - rank : rank;
}

static inline uint32_t wh_lbp_bin(const whorl_lbptop_options *options, uint32_t points,
                                  uint32_t code)
{
    if (options->codes == WHORL_LBP_PLAIN)
        return code;
    if (options->codes == WHORL_LBP_TABLE)
        return options->table.bin_of[code];
    const uint32_t turned = code >> 1 | (code & 1) << (points - 1);
    const bool uniform = __builtin_popcount(code ^ turned) <= 2;
    if (options->codes == WHORL_LBP_UNIFORM)
        return uniform ? 1 + wh_lbp_uniform_rank(code, points) : 0;
    return uniform ? (uint32_t)__builtin_popcount(code) : points + 1;
}

#endif
