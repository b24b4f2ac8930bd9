/* An image as it was taken, in its own colour and depth, and an examiner's adjustments to it.
 *
 * Adjustments are a line of text, such as "crop:120,80,900,700 channel:green levels:12,80", whose
 * steps docs/guide/examiner/adjustments.md lists. NULL or an empty text is none. They give the same
 * pixels whenever they are replayed, and move none: coordinates are always the original's. */
#ifndef WHORL_PICTURE_H
#define WHORL_PICTURE_H

#include "whorl/formats.h"
#include "whorl/note.h"

WHORL_BEGIN

#define WHORL_MAX_ADJUSTMENTS 32
#define WHORL_MAX_ADJUSTMENTS_TEXT 1024 /* bytes */
#define WHORL_ADJUSTMENT_SEPARATORS " \t\r\n;"

/* Names the first step that is wrong. Whether a crop lies on an image is found when it is used. */
whorl_status whorl_adjustments_check(const char *adjustments, whorl_error *error);

/* A step, counted from 0, as a sentence for a report. False past the last, or for a wrong text. */
bool whorl_adjustment_words(const char *adjustments, size_t number, whorl_note *words);

/* In an image's pixels. */
typedef struct whorl_box {
    int x, y, width, height;
} whorl_box;

/* It never changes. */
typedef struct whorl_picture whorl_picture;

/* Only decodes: it looks for no ridges. `print` counts from 1, or is 0 for a file that must hold
 * only one. */
whorl_status whorl_picture_decode(const void *data, size_t size, const whorl_read_options *options,
                                  size_t print, whorl_picture **picture, whorl_error *error);
void whorl_picture_free(whorl_picture *picture);

typedef struct whorl_picture_info {
    int width, height; /* of the original */
    whorl_box area;    /* what crops have left of it */
    int channels;      /* 1 or 3 */
    int bits;          /* 8 or 16 */
    double ppi_x, ppi_y;
    whorl_ppi_origin ppi_origin;
    bool scale_known; /* a scanner or the caller gave the resolution; otherwise, ask the user */
    size_t prints;    /* in its file */
    size_t bytes;     /* of memory */
    WHORL_SPARE;
} whorl_picture_info;

whorl_picture_info whorl_picture_describe(const whorl_picture *picture);

/* A new picture. Every step but a crop gives 16 bits. */
whorl_status whorl_picture_adjust(const whorl_picture *picture, const char *adjustments,
                                  const whorl_progress *progress, whorl_picture **adjusted,
                                  whorl_error *error);

/* For a screen: 8 bits of what the picture has within `box`, or of all its area if that is zeroed.
 * It is shrunk if its longer side is above `side`, unless that is 0. */
whorl_status whorl_picture_view(const whorl_picture *picture, whorl_box box, int side,
                                whorl_raster *view, whorl_error *error);

#define WHORL_HISTOGRAM_BINS 256

/* For each channel, from black to white. */
typedef struct whorl_histogram {
    uint64_t counts[3][WHORL_HISTOGRAM_BINS];
} whorl_histogram;

void whorl_picture_histogram(const whorl_picture *picture, whorl_histogram *histogram);

/* The steps that turn a colour picture into the grey one that shows its ridges best; empty if none
 * is clearly better than plain grey. Of `mark`, which may be NULL, only the region, the tone and
 * any resolution count. */
whorl_status whorl_picture_best_mix(const whorl_picture *picture, const whorl_print *mark,
                                    whorl_note *steps, whorl_error *error);

/* What whorl_write_raster would store. */
whorl_status whorl_raster_to_bytes(const whorl_raster *raster, const char *format,
                                   whorl_bytes *bytes, whorl_error *error);

WHORL_END

#endif
