/* Refusing from its header an image that is too large to extract; see whorl_read_options. */
#ifndef WH_FORMATS_SIZE_LIMIT_H
#define WH_FORMATS_SIZE_LIMIT_H

#include "image/image.h"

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

#endif
