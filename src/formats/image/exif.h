/* The little of Exif that matters to a print. */
#ifndef WH_FORMATS_IMAGE_EXIF_H
#define WH_FORMATS_IMAGE_EXIF_H

#include "image/image.h"
#include "os/file.h"

#define WH_EXIF_MARK "Exif\0\0" /* may come before a block */

/* Gives the image the block's resolution, unless it has a believable one, and returns the
 * orientation tag. A faulty block says nothing. */
unsigned wh_exif_read(wh_span block, whorl_image *image);

#endif
