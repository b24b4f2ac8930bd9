/* What the screen's vector kernels share. */
#ifndef WH_SCREEN_KERNEL_ORIGIN_H
#define WH_SCREEN_KERNEL_ORIGIN_H

#include "screen/kernel.h"

enum {
    WH_RANKS = 2 /* each lane's best partner, and its second */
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

#endif
