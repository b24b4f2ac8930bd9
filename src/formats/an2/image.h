/* The records of a transaction that hold a print's image: Types 3 to 7 and 13 to 15. */
#ifndef WH_FORMATS_AN2_IMAGE_H
#define WH_FORMATS_AN2_IMAGE_H

#include "formats/an2/record.h"

/* Fields of the tagged ones. */
enum {
    WH_AN2_AGENCY = 4,
    WH_AN2_CAPTURED = 5,
    WH_AN2_WIDTH = 6,
    WH_AN2_HEIGHT = 7,
    WH_AN2_UNIT = 8, /* the pixels to it follow, across and down */
    WH_AN2_COMPRESSION = 11,
    WH_AN2_DEPTH = 12,
    WH_AN2_POSITION = 13,
    WH_AN2_BOXES = 21,
};

bool wh_an2_is_image(int type);

/* Record `number`, counted from 0, as a print whose image the caller frees. Its resolution is 0 if
 * none is stated. */
whorl_status wh_an2_read_image(const wh_an2_records *records, size_t number, whorl_input *input,
                               whorl_print *print, whorl_error *error);

#endif
