/* Writing PNG, for pictures in colour as well as for prints. */
#ifndef WH_FORMATS_PNG_ENCODE_H
#define WH_FORMATS_PNG_ENCODE_H

#include "base/writer.h"

typedef struct wh_raster {
    const uint8_t *pixels; /* rows without padding */
    int width, height;
    int channels;        /* 1 for grey; 3 for red, green and blue */
    double ppi_x, ppi_y; /* or 0 */
} wh_raster;

whorl_status wh_png_encode(const wh_raster *raster, wh_writer *out, whorl_error *error);

#endif
