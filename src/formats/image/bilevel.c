#include "formats/image/bilevel.h"

#include "formats/image/tiff_stream.h"
#include "formats/input.h"
#include "image/grey.h"

static whorl_status unpack(wh_reader data, int width, int height, wh_size_limit limit,
                           whorl_image **image, whorl_error *error)
{
    const size_t rows = (size_t)height, padded = ((size_t)width + 7) / 8 * 8;
    const size_t row_bits = data.size == padded * rows / 8 ? padded : (size_t)width;
    if (data.size != (row_bits * rows + 7) / 8)
        return wh_fail(error, WHORL_ERR_DAMAGED, "%zu bytes are not the bits of %d x %d", data.size,
                       width, height);
    WH_TRY(wh_image_new(width, height, image, error));
    (*image)->ppi_x = (*image)->ppi_y = 0;
    const whorl_status status = wh_size_limit_check(limit, *image, error);
    if (status != WHORL_OK) {
        whorl_image_free(*image);
        return status;
    }
    uint8_t *pixel = (*image)->pixels;
    uint32_t byte = 0;
    for (size_t bit = 0; bit < row_bits * rows; bit++) {
        byte = bit % 8 ? byte << 1 : wh_read_be(&data, 1);
        if (bit % row_bits < (size_t)width)
            *pixel++ = byte & 0x80 ? 0 : WH_WHITE;
    }
    return WHORL_OK;
}

/* libtiff has the decoder, but offers it only for a strip of a TIFF. */
static bool wrap_in_tiff(wh_reader data, int width, int height, wh_writer *out)
{
    wh_tiff_stream stream = {.out = out};
    TIFF *tiff = wh_tiff_open(&stream);
    if (!tiff)
        return false;
    const bool wrapped = TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width) &&
                         TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height) &&
                         TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 1) &&
                         TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE) &&
                         TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4) &&
                         TIFFWriteRawStrip(tiff, 0, (void *)data.data, (tmsize_t)data.size) > 0;
    TIFFClose(tiff);
    return wrapped && !out->failed;
}

whorl_status wh_bilevel_decode(wh_reader data, int width, int height, bool compressed,
                               wh_size_limit limit, whorl_image **image, whorl_error *error)
{
    if (!compressed)
        return unpack(data, width, height, limit, image, error);
    const wh_span stream = {data.data, data.size};
    if (wh_format_tiff.recognises(stream))
        return wh_read_embedded(stream, width, height, limit, image, error);
    WH_TRY(wh_image_new(width, height, image, error));
    whorl_status status = wh_check_compression_ratio(*image, data.size, error);
    whorl_image_free(*image);
    WH_TRY(status);
    wh_writer tiff = {0};
    status = data.size && wrap_in_tiff(data, width, height, &tiff)
                 ? wh_read_embedded((wh_span){tiff.data, tiff.size}, 0, 0, limit, image, error)
                 : WHORL_ERR_DAMAGED;
    wh_writer_discard(&tiff);
    if (status == WHORL_ERR_DAMAGED)
        return wh_fail(error, status, "%zu bytes are not a Group 4 facsimile of %d x %d", data.size,
                       width, height);
    return status;
}
