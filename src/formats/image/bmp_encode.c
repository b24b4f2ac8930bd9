#include "formats/image/bmp_encode.h"

#include <math.h>

#include "formats/resolution.h"
#include "image/raster.h"

static void write_row(const whorl_raster *image, int y, size_t stride, wh_writer *out)
{
    const uint8_t *row = wh_raster_row(image, y);
    const size_t size = wh_row_bytes(image);
    if (image->channels == 1)
        wh_write_bytes(out, row, size);
    else
        for (size_t i = 0; i < size; i += 3)
            wh_write_bytes(out, (uint8_t[]){row[i + 2], row[i + 1], row[i]}, 3);
    wh_write_le(out, 0, stride - size);
}

whorl_status wh_bmp_encode(const whorl_raster *image, wh_writer *out, whorl_error *error)
{
    (void)error;
    const uint32_t bits = 8 * (uint32_t)image->channels;
    const uint32_t greys = image->channels == 1 ? WH_BMP_PALETTE_SIZE : 0;
    const size_t stride = wh_bmp_row_size(image->width, bits);
    const uint32_t pixel_size = (uint32_t)stride * (uint32_t)image->height;
    const uint32_t pixel_offset = WH_BMP_FILE_HEADER + WH_BMP_INFO_HEADER + 4 * greys;
    wh_write_text(out, "BM");
    wh_write_le(out, pixel_offset + pixel_size, 4);
    wh_write_le(out, 0, 4);
    wh_write_le(out, pixel_offset, 4);
    wh_write_le(out, WH_BMP_INFO_HEADER, 4);
    wh_write_le(out, (uint32_t)image->width, 4);
    wh_write_le(out, (uint32_t)image->height, 4);
    wh_write_le(out, 1, 2); /* planes */
    wh_write_le(out, bits, 2);
    wh_write_le(out, 0, 4); /* no compression */
    wh_write_le(out, pixel_size, 4);
    wh_write_le(out, (uint32_t)lround(image->ppi_x * WH_METRE), 4);
    wh_write_le(out, (uint32_t)lround(image->ppi_y * WH_METRE), 4);
    wh_write_le(out, greys, 4);
    wh_write_le(out, 0, 4); /* every colour matters */
    for (uint32_t grey = 0; grey < greys; grey++)
        wh_write_le(out, grey * 0x010101, 4);
    for (int y = image->height; y-- > 0;)
        write_row(image, y, stride, out);
    return WHORL_OK;
}
