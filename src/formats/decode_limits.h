/* Refusing from its header an image that is not worth decoding. */
#ifndef WH_FORMATS_DECODE_LIMITS_H
#define WH_FORMATS_DECODE_LIMITS_H

#include "image/image.h"

/* On images that are too large to extract; see whorl_read_options. */
typedef struct wh_size_limit {
    /* NULL if there is no limit. A refusal is also left here, and fails the whole file: passing
     * over that one image would number the prints otherwise than a reading without the limit. */
    whorl_error *refusal;
    double ppi_x, ppi_y; /* unless 0, they count before the image's own */
} wh_size_limit;

/* For the image inside a record that states this resolution, or 0. */
wh_size_limit wh_size_limit_within(wh_size_limit outer, double ppi_x, double ppi_y);

/* For an image that has its size and its stated resolution, but no pixels yet. */
whorl_status wh_size_limit_check(wh_size_limit limit, const whorl_image *image, whorl_error *error);

/* Some codecs can describe a vast blank image in a few bytes, and then take seconds to draw it. */
whorl_status wh_check_compression_ratio(const whorl_image *image, size_t file_size,
                                        whorl_error *error);

#endif
