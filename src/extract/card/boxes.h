/* Which finger a print is, by where it lies on a card. */
#ifndef WH_EXTRACT_CARD_BOXES_H
#define WH_EXTRACT_CARD_BOXES_H

#include "extract/card/cores.h"
#include "extract/card/grid.h"
#include "template/position.h"

typedef struct wh_card_place {
    int position, impression; /* either may be unknown */
    bool is_spurious;         /* it is only a part of another print */
} wh_card_place;

/* Fills a place for each core. The grid is the right way up. */
void wh_place_cores(const wh_grid *grid, const wh_cores *cores, wh_card_place *places);

#endif
