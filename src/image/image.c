#include "image/image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "whorl/enhance.h"

whorl_status wh_image_new(int64_t width, int64_t height, whorl_image **image, whorl_error *error)
{
    *image = NULL;
    if (width <= 0 || height <= 0)
        return wh_fail(error, WHORL_ERR_DAMAGED, "the image has no pixels (%lld x %lld)",
                       (long long)width, (long long)height);
    if (width > WHORL_IMAGE_MAX_SIDE || height > WHORL_IMAGE_MAX_SIDE)
        return wh_fail(error, WHORL_ERR_LIMIT, "the image is %lld x %lld; the limit is %d a side",
                       (long long)width, (long long)height, WHORL_IMAGE_MAX_SIDE);
    *image = calloc(1, sizeof **image + (size_t)(width * height));
    if (!*image)
        return wh_fail_memory(error);
    **image = (whorl_image){
        .width = (int)width, .height = (int)height, .ppi_x = WHORL_PPI, .ppi_y = WHORL_PPI};
    return WHORL_OK;
}

whorl_status wh_image_copy(const whorl_image *image, whorl_image **copy, whorl_error *error)
{
    WH_TRY(wh_image_new(image->width, image->height, copy, error));
    (*copy)->ppi_x = image->ppi_x;
    (*copy)->ppi_y = image->ppi_y;
    memcpy((*copy)->pixels, image->pixels, wh_image_area(image));
    return WHORL_OK;
}

whorl_status wh_check_ppi(double ppi, whorl_error *error)
{
    if (ppi >= WHORL_MIN_PPI && ppi <= WHORL_MAX_PPI)
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_ARGUMENT, "a resolution of %g ppi is outside %d to %d", ppi,
                   WHORL_MIN_PPI, WHORL_MAX_PPI);
}

whorl_status wh_check_extractable(int width, int height, double ppi_x, double ppi_y,
                                  whorl_error *error)
{
    if (round(width * WHORL_PPI / ppi_x) * round(height * WHORL_PPI / ppi_y) <=
        WHORL_MAX_MEGAPIXELS * 1e6)
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_LIMIT,
                   "the image is too large: %d x %d at %g ppi is past the limit of %d "
                   "megapixels at %d ppi; check its resolution, or give a region",
                   width, height, ppi_x, WHORL_MAX_MEGAPIXELS, WHORL_PPI);
}

whorl_status whorl_image_create(const uint8_t *pixels, int width, int height, size_t stride,
                                double ppi, whorl_image **image, whorl_error *error)
{
    *image = NULL;
    if (!pixels || width <= 0 || height <= 0 || stride < (size_t)width)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "an image needs pixels, a size, and a stride of at least its width");
    WH_TRY(wh_check_ppi(ppi, error));
    WH_TRY(wh_image_new(width, height, image, error));
    (*image)->ppi_x = (*image)->ppi_y = ppi;
    for (size_t y = 0; y < (size_t)height; y++)
        memcpy((*image)->pixels + y * (size_t)width, pixels + y * stride, (size_t)width);
    return WHORL_OK;
}

void whorl_image_free(whorl_image *image)
{
    if (image)
        whorl_raster_free(&image->original);
    free(image);
}

int whorl_image_width(const whorl_image *image)
{
    return image->width;
}

int whorl_image_height(const whorl_image *image)
{
    return image->height;
}

double whorl_image_ppi_x(const whorl_image *image)
{
    return image->ppi_x;
}

double whorl_image_ppi_y(const whorl_image *image)
{
    return image->ppi_y;
}

const uint8_t *whorl_image_pixels(const whorl_image *image)
{
    return image->pixels;
}
