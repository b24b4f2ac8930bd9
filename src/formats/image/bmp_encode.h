/* Writing bitmaps, and the layout that reading them shares. */
#ifndef WH_FORMATS_IMAGE_BMP_ENCODE_H
#define WH_FORMATS_IMAGE_BMP_ENCODE_H

#include "base/writer.h"
#include "whorl/raster.h"

enum {
    WH_BMP_FILE_HEADER = 14,
    WH_BMP_INFO_HEADER = 40,
    WH_BMP_PALETTE_SIZE = 256,
};

static inline size_t wh_bmp_row_size(int width, uint32_t bits)
{
    return ((size_t)width * bits + 31) / 32 * 4;
}

whorl_status wh_bmp_encode(const whorl_raster *image, wh_writer *out, whorl_error *error);

#endif
