/* Writing PNG, for pictures in colour as well as for prints. */
#ifndef WH_FORMATS_IMAGE_PNG_ENCODE_H
#define WH_FORMATS_IMAGE_PNG_ENCODE_H

#include "base/writer.h"
#include "whorl/raster.h"

whorl_status wh_png_encode(const whorl_raster *raster, wh_writer *out, whorl_error *error);

#endif
