/* From 16 bits to 8-bit grey. */
#ifndef WH_IMAGE_BIT_DEPTH_H
#define WH_IMAGE_BIT_DEPTH_H

#include "image/image.h"

/* Replaces a 16-bit original, if there is one, with grey pixels that keep a faint image's contrast.
 * `from_white` says that the file counted its samples from white. */
whorl_status wh_image_reduce_depth(whorl_image *image, bool from_white, whorl_error *error);

/* The white of samples that reach `highest`: cameras often store 10, 12 or 14 bits unscaled. */
unsigned wh_white_above(unsigned highest);

#endif
