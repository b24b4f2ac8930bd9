/* From 16 bits to 8-bit grey. */
#ifndef WH_IMAGE_NARROW_H
#define WH_IMAGE_NARROW_H

#include "image/image.h"

/* Replaces a 16-bit original, if there is one, with grey pixels. Cameras and scanners often store
 * 10, 12 or 14 bits unscaled, so the range is the least of those, or of 8, that holds every sample.
 * `from_white` says that the file counted its samples from white. */
void wh_image_narrow(whorl_image *image, bool from_white);

#endif
