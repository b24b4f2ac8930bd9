#include "formats/decode_limits.h"

#include "base/error.h"
#include "formats/resolution.h"
#include "whorl/enhance.h"

enum {
    ALWAYS_DECODED_PIXELS = 16000000,
    MAX_PIXELS_PER_BYTE = 2000, /* prints are compressed about fifteenfold */
};

wh_size_limit wh_size_limit_within(wh_size_limit outer, double ppi_x, double ppi_y)
{
    const bool stated = wh_ppi_believable(ppi_x) && wh_ppi_believable(ppi_y);
    return outer.ppi_x == 0 && stated ? (wh_size_limit){outer.refusal, ppi_x, ppi_y} : outer;
}

whorl_status wh_size_limit_check(wh_size_limit limit, const whorl_image *image, whorl_error *error)
{
    /* A smaller image is quick to decode, and its ridges may yet correct its resolution. */
    if (!limit.refusal || wh_image_area(image) <= (size_t)WHORL_MAX_MEGAPIXELS * 1000000)
        return WHORL_OK;
    limit = wh_size_limit_within(limit, image->ppi_x, image->ppi_y);
    limit = wh_size_limit_within(limit, WHORL_PPI, WHORL_PPI);
    wh_check_extractable(image->width, image->height, limit.ppi_x, limit.ppi_y, limit.refusal);
    return wh_error_propagate(limit.refusal, error);
}

whorl_status wh_check_compression_ratio(const whorl_image *image, size_t file_size,
                                        whorl_error *error)
{
    const size_t pixels = wh_image_area(image);
    if (pixels <= ALWAYS_DECODED_PIXELS || pixels <= MAX_PIXELS_PER_BYTE * file_size)
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_LIMIT,
                   "%zu bytes are too few for an image of %d x %d; the limit is %d pixels a byte",
                   file_size, image->width, image->height, MAX_PIXELS_PER_BYTE);
}
