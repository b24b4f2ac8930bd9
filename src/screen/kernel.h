/* The first stage of a search, which gives every print a rough score in integers alone, so that
 * every device agrees on it. kernel.c defines the result.
 *
 * A panel is up to 32 neighbouring minutiae of the probe, one to a lane. Each lane finds the two
 * minutiae of the print whose sketches suit it best. The best pairs then anchor rigid alignments,
 * and the score is the most votes that an alignment gets from the other lanes, plus an
 * allowance for the print's size. */
#ifndef WH_SCREEN_KERNEL_H
#define WH_SCREEN_KERNEL_H

#include <stdalign.h>

#include "index/sketch.h"

enum {
    WH_LANES = WH_SKETCH_STRIDE,
    WH_MAX_PANELS = 4,

    /* A key is a pair's likeness above the print's minutia number, so a large print is screened
     * in overlapping windows, and scores as its best one. */
    WH_KEY_SHIFT = 8,
    WH_WINDOW = 1 << WH_KEY_SHIFT,
    WH_WINDOW_STEP = WH_WINDOW / 2,

    WH_MAX_WEIGHT = 255 / WH_SKETCH_NEIGHBOURS,

    WH_ANCHORS = 8,
    /* A pair votes likeness >> WH_VOTE_SHIFT, less its errors. */
    WH_VOTE_SHIFT = 2,
    WH_TURN_COST_SHIFT = 1,
    WH_FRACTION_BITS = 15,
    WH_MAX_PANEL_SCORE = WH_LANES * (UINT8_MAX >> WH_VOTE_SHIFT),
};

/* Where each lane's minutia should lie, seen from one anchor. The error along the line between
 * them is (x, y) . along - length, and the error across it (x, y) . across. */
typedef struct wh_anchor_view {
    int16_t along_x[WH_LANES], along_y[WH_LANES];
    int16_t across_x[WH_LANES], across_y[WH_LANES];
    int16_t length[WH_LANES];
} wh_anchor_view;

typedef struct wh_panel_geometry {
    wh_anchor_view views[WH_LANES];
    int16_t cosines[256], sines[256]; /* by angle */
    uint8_t angles[WH_LANES];
    int32_t max_turn;
    /* Added to a window's votes, by its count of minutiae: a small print wins fewer by chance. */
    uint16_t allowances[WH_WINDOW + 1];
} wh_panel_geometry;

typedef struct wh_panel {
    /* By cell and lane; an unused lane has only zeros. There is a row for any 16-bit offset, so
     * that even a damaged sketch reads nothing else. */
    alignas(WH_LANES) uint8_t weights[(UINT16_MAX + 1) / WH_LANES + 1][WH_LANES];
    wh_panel_geometry geometry;
} wh_panel;

WHORL_BEGIN

typedef struct wh_screen_kernels {
    /* The votes for `count` consecutive minutiae, WH_WINDOW at most. */
    int (*window)(const wh_panel *panel, const uint32_t *places, const wh_sketch *sketches,
                  int count);
} wh_screen_kernels;

wh_screen_kernels wh_screen_kernels_for(unsigned cpu_features);
int wh_screen_window_avx2(const wh_panel *panel, const uint32_t *places, const wh_sketch *sketches,
                          int count);
int wh_screen_window_avx512(const wh_panel *panel, const uint32_t *places,
                            const wh_sketch *sketches, int count);
int wh_screen_window_neon(const wh_panel *panel, const uint32_t *places, const wh_sketch *sketches,
                          int count);

/* Adds the panel's score of each print to its place in `scores`. */
void wh_screen_prints(wh_screen_kernels kernels, const wh_panel *panel, const wh_sketches *prints,
                      uint16_t *scores);

WHORL_END

#endif
