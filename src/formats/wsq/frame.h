/* An image as WSQ's subbands, and the transforms to and from them. */
#ifndef WH_FORMATS_WSQ_FRAME_H
#define WH_FORMATS_WSQ_FRAME_H

#include "base/numeric.h"
#include "gpu/stream.h"
#include "image/image.h"

WHORL_BEGIN

enum {
    WH_WSQ_BANDS = 64,
    WH_WSQ_SECOND_BLOCK = 19, /* the subbands at which the usual three blocks start and end */
    WH_WSQ_THIRD_BLOCK = 52,
    WH_WSQ_SENT_BANDS = 60,
    WH_WSQ_SPLITS = 21,
    WH_WSQ_DEPTHS = 5,
    WH_WSQ_MAX_TAPS = 32,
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
    int depth; /* 0 for the whole image */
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

/* An image in the wavelet domain. A pixel is a sample times `scale`, plus `shift`. */
typedef struct wh_wsq_frame {
    wh_wsq_layout layout;
    wh_wsq_filters filters;
    wh_wsq_quantiser quantiser;
    float shift, scale;
    float *coefficients;
} wh_wsq_frame;

/* Where position `at` falls when `length` samples are mirrored about the first and the last. */
WH_INLINE int wh_wsq_mirror(int at, int length)
{
    if (at >= 0 && at < length)
        return at;
    const int period = length > 1 ? 2 * (length - 1) : 1;
    const int folded = (at % period + period) % period;
    return folded < length ? folded : period - folded;
}

/* The inverse transform, which uses up the coefficients. */
whorl_status wh_wsq_synthesise(const wh_wsq_frame *frame, whorl_image *image, whorl_error *error);

/* The same bits from the GPU, for coefficients that lie at the start of the stream's pinned buffer.
 */
whorl_status wh_wsq_synthesise_cuda(wh_gpu_stream *stream, const wh_wsq_frame *frame,
                                    whorl_image *image, whorl_error *error);

/* The forward transform and the choice of bins. Free the coefficients, even on failure. */
whorl_status wh_wsq_analyse(const whorl_image *image, wh_wsq_frame *frame, whorl_error *error);

WHORL_END

#endif
