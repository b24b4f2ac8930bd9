/* Changing an image's size. */
#ifndef WH_IMAGE_RESAMPLE_H
#define WH_IMAGE_RESAMPLE_H

#include "image/image.h"

/* The same scene on another grid, anti-aliased, with its resolution scaled to suit. The edges stay
 * put: the centre of new pixel x lies at (x + 0.5) * old width / new width - 0.5. */
whorl_status wh_image_resample(const whorl_image *image, int width, int height,
                               whorl_image **result, whorl_error *error);

#endif
