#include "image/raster.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "whorl/image.h"

static whorl_status check_shape(const whorl_raster *raster, whorl_error *error)
{
    if (raster->width > WHORL_IMAGE_MAX_SIDE || raster->height > WHORL_IMAGE_MAX_SIDE)
        return wh_fail(error, WHORL_ERR_LIMIT, "the image is %d x %d; the limit is %d a side",
                       raster->width, raster->height, WHORL_IMAGE_MAX_SIDE);
    if (raster->width < 1 || raster->height < 1 || raster->channels < 1 ||
        raster->channels > WHORL_MAX_CHANNELS || (unsigned)raster->depth > WHORL_DEPTH_FLOAT)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "a raster needs a size, a depth, and 1 to %d channels", WHORL_MAX_CHANNELS);
    return WHORL_OK;
}

whorl_status wh_raster_check(const whorl_raster *raster, whorl_error *error)
{
    WH_TRY(check_shape(raster, error));
    const bool aligned =
        ((uintptr_t)raster->samples | raster->stride) % wh_sample_size(raster->depth) == 0;
    if (!raster->samples || !aligned || raster->stride < wh_row_bytes(raster))
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "a raster needs aligned samples, and a stride of at least one row");
    return WHORL_OK;
}

whorl_status wh_raster_check_finite(const whorl_raster *raster, whorl_error *error)
{
    for (int y = 0; raster->depth == WHORL_DEPTH_FLOAT && y < raster->height; y++) {
        const float *row = (const float *)wh_raster_row(raster, y);
        for (size_t i = 0; i < wh_row_samples(raster); i++)
            if (!isfinite(row[i]))
                return wh_fail(error, WHORL_ERR_FORMAT, "row %d, column %zu: %s", y + 1,
                               i / (size_t)raster->channels + 1,
                               isnan(row[i]) ? "NaN is not a finite number"
                                             : "the value is too large for a float");
    }
    return WHORL_OK;
}

whorl_status whorl_raster_create(const whorl_raster *model, whorl_depth depth, whorl_raster *raster,
                                 whorl_error *error)
{
    whorl_raster made = *model;
    made.depth = depth;
    *raster = (whorl_raster){0};
    WH_TRY(check_shape(&made, error));
    made.stride = wh_row_bytes(&made);
    made.samples = calloc((size_t)made.height, made.stride);
    if (!made.samples)
        return wh_fail_memory(error);
    *raster = made;
    return WHORL_OK;
}

void whorl_raster_free(whorl_raster *raster)
{
    if (!raster)
        return;
    free(raster->samples);
    *raster = (whorl_raster){0};
}
