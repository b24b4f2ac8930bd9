/* The little of Exif that matters to a print. */
#ifndef WH_FORMATS_EXIF_H
#define WH_FORMATS_EXIF_H

#include "base/file.h"
#include "image/image.h"

/* Turns `*image` upright, after giving it the block's resolution if its own is not believable.
 * The block starts at its byte-order mark. Like a viewer, this passes over a faulty one. */
whorl_status wh_exif_apply(wh_span block, whorl_image **image, whorl_error *error);

#endif
