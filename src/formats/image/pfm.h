/* The portable float map: a line of text, then floats from the bottom row up. */
#ifndef WH_FORMATS_IMAGE_PFM_H
#define WH_FORMATS_IMAGE_PFM_H

#include "formats/format.h"

bool wh_is_pfm(wh_span file);

/* Free the raster even after a failure. */
whorl_status wh_pfm_decode(wh_span file, whorl_raster *raster, whorl_error *error);
whorl_status wh_pfm_encode(const whorl_raster *raster, wh_writer *out, whorl_error *error);

#endif
