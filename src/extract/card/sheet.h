/* The fingers in an image that may show many: a card, a slap, or prints on plain paper. */
#ifndef WH_EXTRACT_CARD_SHEET_H
#define WH_EXTRACT_CARD_SHEET_H

#include "extract/card/boxes.h"
#include "whorl/slap.h"

typedef struct wh_sheet {
    bool is_card;      /* it has the grid of ten boxes */
    bool is_oriented;  /* a card is known to be one way up, and so gives positions */
    bool is_palm;      /* and so has no fingers */
    int quarter_turns; /* counter-clockwise, that set the fingers upright */
    int sure_count;    /* of the fingers with a clear core */
    int count;
    /* A card's rolled prints by position, then its plain ones, then any others from the left. */
    struct wh_sheet_finger {
        wh_card_place place;
        whorl_outline outline;
    } fingers[WH_MAX_CORES];
} wh_sheet;

/* For an image whose true resolution is `scale` times its own, and with the grid that was found
 * at that scale, or NULL. */
whorl_status wh_read_sheet(const whorl_image *image, double scale, const wh_grid *grid,
                           wh_sheet *sheet, whorl_error *error);

/* The same at its own resolution and without a grid, but it stops before listing the fingers. */
whorl_status wh_count_sure_fingers(const whorl_image *image, wh_sheet *sheet, whorl_error *error);

#endif
