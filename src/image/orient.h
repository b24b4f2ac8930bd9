/* Turning a stored image the way it is meant to be seen. */
#ifndef WH_IMAGE_ORIENT_H
#define WH_IMAGE_ORIENT_H

#include "image/image.h"

/* Replaces `*image` as the orientation tag of TIFF and Exif asks. Only 2 to 8 change anything. */
whorl_status wh_image_orient(whorl_image **image, unsigned orientation, whorl_error *error);

#endif
