/* A panel: up to 32 neighbouring minutiae of a probe, one to a lane, as the screen's tables. */
#ifndef WH_SCREEN_PANEL_H
#define WH_SCREEN_PANEL_H

#include <stdalign.h>

#include "base/numeric.h"
#include "index/sketch.h"

/* What of a print a panel is compared with. Codes tell far more, so they are used wherever the
 * probe and the print both have them. */
typedef enum wh_screen_basis {
    WH_BY_SKETCHES,
    WH_BY_CODES,
    WH_SCREEN_BASES,
} wh_screen_basis;

enum {
    WH_LANES = WH_SKETCH_STRIDE,
    WH_MAX_PANELS = 4, /* of a probe, for each basis */

    /* A key is a pair's likeness above the print's minutia number, so a large print is screened
     * in overlapping windows, and scores as its best one. */
    WH_KEY_SHIFT = 8,
    WH_WINDOW = 1 << WH_KEY_SHIFT,
    WH_WINDOW_STEP = WH_WINDOW / 2,

    WH_MAX_WEIGHT = 255 / WH_SKETCH_NEIGHBOURS,
    WH_CODE_CELL_VALUES = 256,
    WH_EVEN_CODE_LIKENESS = 128, /* that of a pair which is worth nothing */

    /* Fractions are odd, or 0 in an unused lane. So only a multiple of 16,384 pixels, which is too
     * far to vote, could give a product halfway between two whole numbers; and floats round the
     * rest as integers do. */
    WH_FRACTION_BITS = 15,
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

/* A lane's likeness to a code is its offset, and one more for each of `ones` that the code has and
 * each of `zeros` that it lacks. */
typedef struct wh_lane_codes {
    alignas(uint32_t) wh_code ones[WH_LANES];
    wh_code zeros[WH_LANES];
    uint8_t offsets[WH_LANES];
} wh_lane_codes;

typedef struct wh_panel {
    wh_screen_basis basis;
    int lane_count;             /* those in use; the others have no likeness to anything */
    uint16_t numbers[WH_LANES]; /* of their minutiae in the probe */
    wh_panel_geometry geometry;
    wh_lane_codes codes;
    /* Likeness is a sum of rows. A sketch names its rows, and even a damaged one stays within the
     * table. A code has a row for each value of each cell, which a GPU does without. */
    alignas(WH_LANES) uint8_t weights[WH_CODE_CELLS * WH_CODE_CELL_VALUES][WH_LANES];
} wh_panel;

static inline uint8_t wh_sketch_likeness(const wh_panel *panel, int lane, const wh_sketch *sketch)
{
    uint8_t likeness = 0;
    for (int k = 0; k < WH_SKETCH_NEIGHBOURS; k++)
        likeness += ((const uint8_t *)panel->weights)[sketch->cells[k] + lane];
    return likeness;
}

static inline uint8_t wh_cell_likeness(const wh_lane_codes *codes, int lane, int cell, int value)
{
    return (uint8_t)wh_count_bits((codes->ones[lane].cells[cell] & value) |
                                  (codes->zeros[lane].cells[cell] & ~value));
}

#endif
