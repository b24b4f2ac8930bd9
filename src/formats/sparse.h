/* Some codecs can describe a vast blank image in a few bytes, and then take seconds to draw it. */
#ifndef WH_FORMATS_SPARSE_H
#define WH_FORMATS_SPARSE_H

#include "base/error.h"
#include "image/image.h"

enum {
    WH_ALWAYS_DECODED_PIXELS = 16000000,
    WH_MAX_PIXELS_PER_BYTE = 2000, /* prints are compressed about fifteenfold */
};

static inline whorl_status wh_check_not_sparse(const whorl_image *image, size_t file_size,
                                               whorl_error *error)
{
    const size_t pixels = wh_image_area(image);
    if (pixels <= WH_ALWAYS_DECODED_PIXELS || pixels <= WH_MAX_PIXELS_PER_BYTE * file_size)
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_LIMIT,
                   "%zu bytes are too few for an image of %d x %d; the limit is %d pixels a byte",
                   file_size, image->width, image->height, WH_MAX_PIXELS_PER_BYTE);
}

#endif
