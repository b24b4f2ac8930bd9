/* TIFF's samples as they are stored, where libtiff's conversion to 8-bit colour would lose some. */
#ifndef WH_FORMATS_IMAGE_TIFF_SAMPLES_H
#define WH_FORMATS_IMAGE_TIFF_SAMPLES_H

#include "formats/image/tiff_stream.h"
#include "whorl/raster.h"

typedef struct wh_tiff_layout {
    uint16_t bits, number_format, photometric, samples, planar, alpha;
    bool colour;
    whorl_depth depth; /* 8 bits for every page that wh_tiff_read_deep does not take */
} wh_tiff_layout;

wh_tiff_layout wh_tiff_layout_of(TIFF *tiff);

/* Fills a raster of the page's size and that layout. False if the page is damaged. */
bool wh_tiff_read_deep(TIFF *tiff, const wh_tiff_layout *layout, const whorl_raster *raster);

whorl_status wh_tiff_encode(const whorl_raster *raster, wh_writer *out, whorl_error *error);

#endif
