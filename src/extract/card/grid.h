/* The ten boxes of a card's rolled prints: two rows of five. Lengths are in cells. */
#ifndef WH_EXTRACT_CARD_GRID_H
#define WH_EXTRACT_CARD_GRID_H

#include "extract/card/field.h"

enum {
    WH_GRID_COLUMNS = 5,
    WH_GRID_ROWS = 2,
};

/* Its lines, in the frame of `angle`; see wh_into_frame. It may be upside down. */
typedef struct wh_grid {
    bool found;
    double angle;
    double across[WH_GRID_COLUMNS + 1], down[WH_GRID_ROWS + 1];
} wh_grid;

/* For an image whose true resolution is `scale` times its own. */
whorl_status wh_find_grid(const whorl_image *image, double scale, wh_grid *grid,
                          whorl_error *error);

/* The same lines, seen from the other end of the card. */
wh_grid wh_grid_turned(wh_grid grid);

#endif
