/* What the parts of the WSQ codec share. WSQ is the FBI's wavelet compression of fingerprints. */
#ifndef WH_FORMATS_WSQ_WSQ_H
#define WH_FORMATS_WSQ_WSQ_H

#include "base/reader.h"
#include "base/writer.h"
#include "formats/wsq/frame.h"

enum wh_wsq_marker {
    WH_WSQ_START = 0xFFA0,
    WH_WSQ_END,
    WH_WSQ_FRAME,
    WH_WSQ_BLOCK,
    WH_WSQ_FILTERS,
    WH_WSQ_QUANTISER,
    WH_WSQ_HUFFMAN,
    WH_WSQ_RESTART,
    WH_WSQ_COMMENT,
};

enum wh_wsq_symbol {
    WH_WSQ_LONGEST_RUN = 100, /* symbols up to here are runs of zeros */
    WH_WSQ_PLUS_8,            /* these six are followed by a number of so many bits */
    WH_WSQ_MINUS_8,
    WH_WSQ_PLUS_16,
    WH_WSQ_MINUS_16,
    WH_WSQ_RUN_8,
    WH_WSQ_RUN_16,
    WH_WSQ_FIRST_VALUE,
    WH_WSQ_ZERO = 180,
    WH_WSQ_LAST_VALUE = 254,
    WH_WSQ_SYMBOLS = 256,
};

enum {
    WH_WSQ_TABLES = 8,
    WH_WSQ_LONGEST_CODE = 16,
};

typedef struct wh_wsq_table {
    uint8_t counts[WH_WSQ_LONGEST_CODE]; /* of the codes of each length from 1 */
    uint8_t symbols[WH_WSQ_SYMBOLS];
} wh_wsq_table;

/* The next coefficient to be decoded. `band` is WH_WSQ_SENT_BANDS after the last. */
typedef struct wh_wsq_cursor {
    int band;
    size_t offset;
} wh_wsq_cursor;

/* Expands the coded data up to the next marker into the frame's coefficients, which start as zeros.
 * Returns what is wrong with it, or NULL. */
const char *wh_wsq_decode_block(wh_reader *in, const wh_wsq_table *table, const wh_wsq_frame *frame,
                                wh_wsq_cursor *cursor);

/* `frequencies` has a count for each of the WH_WSQ_SYMBOLS. */
void wh_wsq_fit_table(const size_t *frequencies, wh_wsq_table *table);

whorl_status wh_wsq_encode(const whorl_image *image, wh_writer *out, whorl_error *error);

#endif
