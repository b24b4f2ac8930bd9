/* The inside of a grey image. */
#ifndef WH_IMAGE_IMAGE_H
#define WH_IMAGE_IMAGE_H

#include "whorl/image.h"
#include "whorl/raster.h"

struct whorl_image {
    int width, height;
    double ppi_x, ppi_y;
    bool ppi_from_exif;
    whorl_raster original; /* empty except on the way to whorl_read_raster; see original.h */
    /* For one that was processed: the plain grey image, and any colour or depth that goes with
     * that. Both are borrowed. */
    const whorl_image *made_from;
    const whorl_raster *made_from_samples;
    uint8_t pixels[];
};

WHORL_BEGIN

/* A black image at WHORL_PPI. A size past the limits is refused before anything is allocated. */
whorl_status wh_image_new(int64_t width, int64_t height, whorl_image **image, whorl_error *error);

/* Of its greys and resolution. */
whorl_status wh_image_copy(const whorl_image *image, whorl_image **copy, whorl_error *error);

whorl_status wh_check_ppi(double ppi, whorl_error *error);

/* Against WHORL_MAX_MEGAPIXELS. */
whorl_status wh_check_extractable(int width, int height, double ppi_x, double ppi_y,
                                  whorl_error *error);

static inline size_t wh_image_area(const whorl_image *image)
{
    return (size_t)image->width * (size_t)image->height;
}

/* Whether a point lies on the image or its edge. */
static inline bool wh_image_holds(const whorl_image *image, double x, double y)
{
    return x >= 0 && y >= 0 && x <= image->width && y <= image->height;
}

WHORL_END

#endif
