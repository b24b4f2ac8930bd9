#include "formats/image/pfm.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "base/reader.h"
#include "image/raster.h"

enum {
    MAGIC_SIZE = 2,
    MAX_HEADER = 128,
};

bool wh_is_pfm(wh_span file)
{
    return (WH_STARTS_WITH(file, "Pf") || WH_STARTS_WITH(file, "PF")) && file.size > MAGIC_SIZE &&
           isspace(((const uint8_t *)file.data)[MAGIC_SIZE]);
}

static int read_side(char **text)
{
    const long side = strtol(*text, text, 10);
    return side > 0 ? (int)wh_min_size((size_t)side, INT32_MAX) : 0;
}

whorl_status wh_pfm_decode(wh_span file, whorl_raster *raster, whorl_error *error)
{
    char header[MAX_HEADER + 1] = "";
    memcpy(header, file.data, wh_min_size(file.size, MAX_HEADER));
    char *next = header + MAGIC_SIZE;
    whorl_raster shape = {.channels = header[1] == 'F' ? 3 : 1};
    shape.width = read_side(&next);
    shape.height = read_side(&next);
    next += strspn(next, " \t\r\n");
    const bool low_byte_first = *next == '-'; /* the rest of this number is only a hint */
    next += strspn(next, "+-.0123456789eE");
    if (!shape.width || !shape.height || !isspace((uint8_t)*next))
        return wh_fail(error, WHORL_ERR_DAMAGED, "damaged PFM: the header lacks a size or scale");
    WH_TRY(whorl_raster_create(&shape, WHORL_DEPTH_FLOAT, raster, error));

    wh_reader in = wh_reader_on(file.data, file.size);
    wh_reader_seek(&in, (size_t)(next + 1 - header));
    const size_t size = raster->stride * (size_t)raster->height;
    if (next[0] == '\r' && next[1] == '\n' && wh_reader_left(&in) > size)
        wh_read_bytes(&in, 1);
    if (wh_reader_left(&in) < size)
        return wh_fail(error, WHORL_ERR_DAMAGED, "damaged PFM: the file is cut short");
    for (int y = raster->height; y-- > 0;) {
        float *row = (float *)wh_raster_row(raster, y);
        for (size_t i = 0; i < wh_row_samples(raster); i++)
            row[i] = wh_bits_float(low_byte_first ? wh_read_le(&in, 4) : wh_read_be(&in, 4));
    }
    return WHORL_OK;
}

whorl_status wh_pfm_encode(const whorl_raster *raster, wh_writer *out, whorl_error *error)
{
    (void)error;
    wh_write_text(out, "P%c\n%d %d\n%s1.0\n", raster->channels == 1 ? 'f' : 'F', raster->width,
                  raster->height, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-" : "");
    for (int y = raster->height; y-- > 0;) {
        const void *row = wh_raster_row(raster, y);
        if (raster->depth == WHORL_DEPTH_FLOAT)
            wh_write_bytes(out, row, wh_row_bytes(raster));
        else
            for (size_t i = 0; i < wh_row_samples(raster); i++)
                wh_write_bytes(out, &(float){wh_sample_get(row, raster->depth, i)}, sizeof(float));
    }
    return WHORL_OK;
}
