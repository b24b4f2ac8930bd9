#include "image/original.h"

whorl_status wh_image_keep(whorl_image *image, bool colour, whorl_depth depth, whorl_error *error)
{
    if (!colour && depth == WHORL_DEPTH_8)
        return WHORL_OK;
    const whorl_raster shape = {
        .width = image->width, .height = image->height, .channels = colour ? 3 : 1};
    return whorl_raster_create(&shape, depth, &image->original, error);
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
