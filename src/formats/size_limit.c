#include "formats/size_limit.h"

#include "base/error.h"
#include "formats/resolution.h"
#include "whorl/enhance.h"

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
    return wh_pass_on(limit.refusal, error);
}
