/* What the screen's vector kernels share. */
#ifndef WH_SCREEN_KERNEL_ORIGIN_H
#define WH_SCREEN_KERNEL_ORIGIN_H

#include "screen/kernel.h"

enum {
    WH_RANKS = 2 /* each lane's better partner, and its other */
};

/* The place of an anchor's partner, unpacked. */
typedef struct wh_origin {
    int16_t x, y, turn, cosine, sine;
} wh_origin;

static inline wh_origin wh_origin_of(const wh_panel_geometry *geometry, int anchor, uint32_t place)
{
    return (wh_origin){
        .x = (int16_t)((place >> WH_PLACE_X_SHIFT) * WH_PLACE_UNIT),
        .y = (int16_t)((place >> WH_PLACE_Y_SHIFT & WH_PLACE_MASK) * WH_PLACE_UNIT),
        .turn = (uint8_t)(place - geometry->angles[anchor]),
        .cosine = geometry->cosines[(uint8_t)place],
        .sine = geometry->sines[(uint8_t)place],
    };
}

/* A kernel finds partners in a loop of its own for each of these, so that the loop has no test. */
#define WH_FIND_PARTNERS(find, panel, window, keys)                                                \
    do {                                                                                           \
        const bool limited = (panel)->geometry.max_turn <= INT8_MAX;                               \
        if ((panel)->basis == WH_BY_CODES)                                                         \
            limited ? find(panel, window, WH_BY_CODES, true, keys)                                 \
                    : find(panel, window, WH_BY_CODES, false, keys);                               \
        else                                                                                       \
            limited ? find(panel, window, WH_BY_SKETCHES, true, keys)                              \
                    : find(panel, window, WH_BY_SKETCHES, false, keys);                            \
    } while (0)

#define WH_ALWAYS_INLINE static inline __attribute__((always_inline))

static inline const uint8_t *wh_code_row(const wh_panel *panel, const wh_code *code, int cell)
{
    return panel->weights[(size_t)cell * WH_CODE_CELL_VALUES + code->cells[cell]];
}

/* The later must have more votes to win. */
static inline wh_anchor wh_better_anchor(wh_anchor earlier, int votes, int lane, int partner)
{
    return votes > earlier.votes ? (wh_anchor){votes, (uint16_t)lane, (uint16_t)partner} : earlier;
}

#endif
