#include "image/original.h"

#include <string.h>

#include "base/error.h"

whorl_status wh_image_keep(whorl_image *image, bool colour, whorl_depth depth, whorl_error *error)
{
    if (!colour && depth == WHORL_DEPTH_8)
        return WHORL_OK;
    const whorl_raster shape = {
        .width = image->width, .height = image->height, .channels = colour ? 3 : 1};
    return whorl_raster_create(&shape, depth, &image->original, error);
}

whorl_status wh_image_copy_whole(const whorl_image *image, whorl_image **copy, whorl_error *error)
{
    const whorl_raster *original = &image->original;
    WH_TRY(wh_image_copy(image, copy, error));
    if (!original->samples)
        return WHORL_OK;
    const whorl_status status =
        whorl_raster_create(original, original->depth, &(*copy)->original, error);
    if (status == WHORL_OK) {
        memcpy((*copy)->original.samples, original->samples,
               original->stride * (size_t)original->height);
    } else {
        whorl_image_free(*copy);
        *copy = NULL;
    }
    return status;
}

whorl_raster wh_image_samples(const whorl_image *image)
{
    const whorl_raster grey = {.samples = (void *)image->pixels,
                               .stride = (size_t)image->width,
                               .width = image->width,
                               .height = image->height,
                               .channels = 1};
    whorl_raster samples = image->original.samples ? image->original : grey;
    samples.ppi_x = image->ppi_x;
    samples.ppi_y = image->ppi_y;
    return samples;
}
