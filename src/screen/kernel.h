/* The first stage of a search, which gives every print a rough score in integers alone, so that
 * every device agrees on it. kernel.c defines the result.
 *
 * Each lane of a panel finds two partners: the likest of the print's even minutiae, and of its odd
 * ones. That costs a third of finding the two likest of all, and loses as few mates. The best pairs
 * then anchor rigid alignments, and the score is the most votes that an alignment gets from the
 * other lanes, plus an allowance for the print's size. */
#ifndef WH_SCREEN_KERNEL_H
#define WH_SCREEN_KERNEL_H

#include "base/host_device.h"
#include "screen/panel.h"

enum {
    WH_WORTH_SHIFT = 2,
    WH_TURN_COST_SHIFT = 1,

    /* Scores by codes cannot be compared with scores by sketches, so each basis has its own range
     * of levels. */
    WH_BASIS_LEVELS = 4096,
    WH_SCREEN_LEVELS = WH_SCREEN_BASES * WH_BASIS_LEVELS,
    WH_MAX_PANEL_SCORE = WH_BASIS_LEVELS / WH_MAX_PANELS - 1,
};

WH_INLINE int wh_anchor_count(wh_screen_basis basis)
{
    return basis == WH_BY_CODES ? 4 : 6;
}

/* A pair is worth gain * (likeness - floor) / 4, and votes that less its errors. */
WH_INLINE int wh_worth_gain(wh_screen_basis basis)
{
    return basis == WH_BY_CODES ? 8 : 1;
}

WH_INLINE int wh_worth_floor(wh_screen_basis basis)
{
    return basis == WH_BY_CODES ? WH_EVEN_CODE_LIKENESS : 0;
}

/* It may be negative. */
WH_INLINE int wh_worth(wh_screen_basis basis, int key)
{
    return ((key >> WH_KEY_SHIFT) - wh_worth_floor(basis)) * wh_worth_gain(basis) >> WH_WORTH_SHIFT;
}

/* Consecutive minutiae of a print, WH_WINDOW at most. */
typedef struct wh_window {
    const uint32_t *places;
    const wh_sketch *sketches;
    const wh_code *codes;
    int count;
} wh_window;

/* An alignment: a lane, its partner, and the votes for the two as an anchor. */
typedef struct wh_anchor {
    int votes;
    uint16_t lane, partner;
} wh_anchor;

WHORL_BEGIN

/* The anchor with the most votes; of equals, the likest. */
typedef wh_anchor wh_window_kernel(const wh_panel *panel, const wh_window *window);
wh_window_kernel wh_screen_window_avx2, wh_screen_window_avx512, wh_screen_window_neon;

typedef struct wh_screen_kernels {
    wh_window_kernel *window;
} wh_screen_kernels;

wh_screen_kernels wh_screen_kernels_for(unsigned cpu_features);

/* The best anchor of all a print's windows. Its votes include the allowance, and are the score. */
wh_anchor wh_screen_print(wh_screen_kernels kernels, const wh_panel *panel,
                          const wh_sketches *prints, size_t print);

WHORL_END

#endif
