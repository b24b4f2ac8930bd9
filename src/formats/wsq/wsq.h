/* What the parts of the WSQ codec share. WSQ is the FBI's wavelet compression of fingerprints. */
#ifndef WH_FORMATS_WSQ_WSQ_H
#define WH_FORMATS_WSQ_WSQ_H

#include "base/reader.h"
#include "base/writer.h"
#include "image/image.h"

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
    WH_WSQ_BANDS = 64,
    WH_WSQ_SECOND_BLOCK = 19, /* the subbands at which the usual three blocks start and end */
    WH_WSQ_THIRD_BLOCK = 52,
    WH_WSQ_SENT_BANDS = 60,
    WH_WSQ_SPLITS = 21,
    WH_WSQ_MAX_TAPS = 32,
    WH_WSQ_TABLES = 8,
    WH_WSQ_LONGEST_CODE = 16,
};

enum wh_wsq_half {
    WH_WSQ_LOW,
    WH_WSQ_HIGH,
};

/* Coefficients lie in one array, a subband after another and each row by row. So a rectangle takes
 * just the room of the four parts into which it is split. */
typedef struct wh_wsq_rectangle {
    size_t start;
    int width, height;
} wh_wsq_rectangle;

typedef struct wh_wsq_split {
    wh_wsq_rectangle whole;
    wh_wsq_rectangle parts[2][2]; /* by vertical, then horizontal wh_wsq_half */
    int first_band, end_band;
} wh_wsq_split;

typedef struct wh_wsq_layout {
    wh_wsq_rectangle bands[WH_WSQ_BANDS];
    wh_wsq_split splits[WH_WSQ_SPLITS]; /* each after those of its parts, so the image's is last */
} wh_wsq_layout;

static inline size_t wh_wsq_area(wh_wsq_rectangle rectangle)
{
    return (size_t)rectangle.width * (size_t)rectangle.height;
}

void wh_wsq_lay_out(int width, int height, wh_wsq_layout *layout);

/* The analysis filters, each from its centre outward. */
typedef struct wh_wsq_filters {
    int lengths[2];
    float taps[2][WH_WSQ_MAX_TAPS / 2];
} wh_wsq_filters;

typedef struct wh_wsq_quantiser {
    float centre;
    float bin[WH_WSQ_BANDS]; /* 0 for a subband that is not sent */
    float zero_bin[WH_WSQ_BANDS];
} wh_wsq_quantiser;

typedef struct wh_wsq_table {
    uint8_t counts[WH_WSQ_LONGEST_CODE]; /* of the codes of each length from 1 */
    uint8_t symbols[WH_WSQ_SYMBOLS];
} wh_wsq_table;

/* An image in the wavelet domain. A pixel is a sample times `scale`, plus `shift`. */
typedef struct wh_wsq_frame {
    wh_wsq_layout layout;
    wh_wsq_filters filters;
    wh_wsq_quantiser quantiser;
    float shift, scale;
    float *coefficients;
} wh_wsq_frame;

/* The next coefficient to be decoded. `band` is WH_WSQ_SENT_BANDS after the last. */
typedef struct wh_wsq_cursor {
    int band;
    size_t offset;
} wh_wsq_cursor;

/* Expands the coded data up to the next marker into the frame's coefficients, which start as zeros.
 * Returns what is wrong with it, or NULL. */
const char *wh_wsq_decode_block(wh_reader *in, const wh_wsq_table *table, const wh_wsq_frame *frame,
                                wh_wsq_cursor *cursor);

/* Where position `at` falls when `length` samples are mirrored about the first and the last. */
static inline int wh_wsq_mirror(int at, int length)
{
    if (at >= 0 && at < length)
        return at;
    const int period = length > 1 ? 2 * (length - 1) : 1;
    const int folded = (at % period + period) % period;
    return folded < length ? folded : period - folded;
}

/* The inverse transform, which uses up the coefficients. */
whorl_status wh_wsq_synthesise(const wh_wsq_frame *frame, whorl_image *image, whorl_error *error);

/* The forward transform and the choice of bins. Free the coefficients, even on failure. */
whorl_status wh_wsq_analyse(const whorl_image *image, wh_wsq_frame *frame, whorl_error *error);

/* `frequencies` has a count for each of the WH_WSQ_SYMBOLS. */
void wh_wsq_fit_table(const size_t *frequencies, wh_wsq_table *table);

whorl_status wh_wsq_encode(const whorl_image *image, wh_writer *out, whorl_error *error);

#endif
