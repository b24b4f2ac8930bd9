/* Writing lossless JP2. */
#ifndef WH_FORMATS_IMAGE_JPEG2000_ENCODE_H
#define WH_FORMATS_IMAGE_JPEG2000_ENCODE_H

#include "base/writer.h"
#include "image/image.h"

whorl_status wh_jpeg2000_encode(const whorl_image *image, wh_writer *out, whorl_error *error);

#endif
