/* Type-9 records: minutiae in the legacy, FBI, M1 or Extended Feature Set block. */
#ifndef WH_FORMATS_AN2_MINUTIAE_H
#define WH_FORMATS_AN2_MINUTIAE_H

#include "formats/an2/record.h"

/* From the least preferred to the most. */
typedef enum wh_an2_block {
    WH_AN2_NO_BLOCK,
    WH_AN2_LEGACY,
    WH_AN2_FBI,
    WH_AN2_M1,
    WH_AN2_EFS,
} wh_an2_block;

wh_an2_block wh_an2_block_of(const wh_an2_record *record);

/* The pixels in which a record's features are wanted. */
typedef struct wh_an2_frame {
    int width, height; /* 0 without an image */
    whorl_point ppi;
} wh_an2_frame;

/* The frame of a record that has no image: an M1 block's own, or else one at `ppi`. */
wh_an2_frame wh_an2_own_frame(const wh_an2_record *record, double ppi);

/* Gives the print the record's minutiae and markup. The caller frees its minutiae and region, even
 * after a failure. Notes speak of record `number`, counted from 0. */
whorl_status wh_an2_read_minutiae(const wh_an2_record *record, size_t number,
                                  const wh_an2_frame *frame, whorl_input *input, whorl_print *print,
                                  whorl_error *error);

#endif
