#include "formats/image/tiff_samples.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "base/reader.h"
#include "image/raster.h"

enum {
    ROWS_PER_STRIP = 64
};

/* A strip or a tile, with each of its planes decoded. */
typedef struct block {
    uint32_t left, top, width, height;
    size_t plane_size;
    uint8_t *planes;
} block;

static whorl_depth depth_of(const wh_tiff_layout *layout)
{
    const int bits = layout->bits;
    if (layout->photometric > PHOTOMETRIC_RGB || layout->samples < (layout->colour ? 3 : 1))
        return WHORL_DEPTH_8;
    if (layout->number_format == SAMPLEFORMAT_IEEEFP)
        return bits == 32 || bits == 64 ? WHORL_DEPTH_FLOAT : WHORL_DEPTH_8;
    if (layout->number_format == SAMPLEFORMAT_INT)
        return bits == 16 || bits == 32 ? WHORL_DEPTH_FLOAT : WHORL_DEPTH_8;
    return bits > 8 && bits <= 16 ? WHORL_DEPTH_16 : WHORL_DEPTH_8;
}

wh_tiff_layout wh_tiff_layout_of(TIFF *tiff)
{
    wh_tiff_layout layout = {.photometric = PHOTOMETRIC_MINISBLACK};
    uint16_t extra_count = 0;
    uint16_t *extras = NULL;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &layout.bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &layout.number_format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &layout.samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &layout.planar);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &layout.photometric);
    layout.colour = layout.photometric > PHOTOMETRIC_MINISBLACK;
    layout.depth = depth_of(&layout);
    if (extra_count && layout.samples > (layout.colour ? 3 : 1) && layout.depth == WHORL_DEPTH_16)
        layout.alpha = extras[0];
    return layout;
}

static int planes_needed(const wh_tiff_layout *layout)
{
    return layout->planar == PLANARCONFIG_SEPARATE ? (layout->colour ? 3 : 1) + !!layout->alpha : 1;
}

/* From 9 to 15 bits, scaled to 16. Each row starts on a byte. */
static double packed_sample(const uint8_t *plane, size_t row_samples, size_t at, size_t bits)
{
    const size_t row_size = (row_samples * bits + 7) / 8;
    const size_t first_bit = at % row_samples * bits;
    wh_reader row = wh_reader_on(plane + at / row_samples * row_size, row_size);
    wh_reader_seek(&row, first_bit / 8);
    const size_t size = (first_bit % 8 + bits + 7) / 8;
    const uint32_t white = (1U << bits) - 1;
    const uint32_t sample = wh_read_be(&row, size) >> (8 * size - first_bit % 8 - bits) & white;
    return (double)sample * UINT16_MAX / white;
}

static double sample_at(const wh_tiff_layout *layout, const block *part, size_t pixel, int channel)
{
    const bool apart = layout->planar == PLANARCONFIG_SEPARATE;
    const void *plane = part->planes + (apart ? channel * part->plane_size : 0);
    const size_t at = apart ? pixel : pixel * layout->samples + channel;
    if (layout->bits < 16)
        return packed_sample(plane, (size_t)part->width * (apart ? 1 : layout->samples), at,
                             layout->bits);
    if (layout->depth == WHORL_DEPTH_16)
        return ((const uint16_t *)plane)[at];
    if (layout->number_format == SAMPLEFORMAT_INT)
        return layout->bits == 16 ? ((const int16_t *)plane)[at] : ((const int32_t *)plane)[at];
    return layout->bits == 32 ? ((const float *)plane)[at] : ((const double *)plane)[at];
}

/* Over white, as at 8 bits. Floats have no white, and stay as they are. */
static float light_at(const wh_tiff_layout *layout, const block *part, size_t pixel, int channel)
{
    double light = sample_at(layout, part, pixel, channel);
    if (layout->depth == WHORL_DEPTH_16 && layout->photometric == PHOTOMETRIC_MINISWHITE)
        light = UINT16_MAX - light;
    if (!layout->alpha)
        return (float)light;
    const double alpha = sample_at(layout, part, pixel, layout->colour ? 3 : 1);
    if (layout->alpha == EXTRASAMPLE_UNASSALPHA)
        light *= alpha / UINT16_MAX;
    return (float)(light + UINT16_MAX - alpha);
}

static bool read_block(TIFF *tiff, const wh_tiff_layout *layout, const block *part,
                       const whorl_raster *raster)
{
    for (int plane = 0; plane < planes_needed(layout); plane++) {
        uint8_t *out = part->planes + plane * part->plane_size;
        const tmsize_t size =
            TIFFIsTiled(tiff)
                ? TIFFReadTile(tiff, out, part->left, part->top, 0, (uint16_t)plane)
                : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, part->top, (uint16_t)plane),
                                       out, (tmsize_t)part->plane_size);
        if (size <= 0)
            return false;
    }
    const size_t width = wh_min_size(part->width, (size_t)raster->width - part->left);
    const size_t height = wh_min_size(part->height, (size_t)raster->height - part->top);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            for (int channel = 0; channel < raster->channels; channel++)
                wh_sample_set(wh_raster_row(raster, (int)(part->top + y)), raster->depth,
                              (part->left + x) * raster->channels + channel,
                              light_at(layout, part, y * part->width + x, channel));
    return true;
}

bool wh_tiff_read_deep(TIFF *tiff, const wh_tiff_layout *layout, const whorl_raster *raster)
{
    const bool tiled = TIFFIsTiled(tiff);
    block part = {.width = (uint32_t)raster->width};
    TIFFGetFieldDefaulted(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &part.height);
    if (tiled)
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &part.width);
    part.plane_size = (size_t)(tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff));
    if (!part.width || !part.height || !part.plane_size || part.plane_size > UINT32_MAX)
        return false;
    part.planes = calloc((size_t)planes_needed(layout), part.plane_size);
    bool sound = part.planes != NULL;
    for (int64_t top = 0; sound && top < raster->height; top += part.height) {
        for (int64_t left = 0; sound && left < raster->width; left += part.width) {
            part.left = (uint32_t)left;
            part.top = (uint32_t)top;
            sound = read_block(tiff, layout, &part, raster);
        }
    }
    free(part.planes);
    return sound;
}

static void describe(TIFF *tiff, const whorl_raster *raster)
{
    const bool floats = raster->depth == WHORL_DEPTH_FLOAT;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, raster->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, raster->height);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * (int)wh_sample_size(raster->depth));
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, raster->channels);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 raster->channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, floats ? COMPRESSION_NONE : COMPRESSION_LZW);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, ROWS_PER_STRIP);
    if (floats)
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    if (raster->ppi_x > 0) {
        TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, raster->ppi_x);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, raster->ppi_y);
    }
}

whorl_status wh_tiff_encode(const whorl_raster *raster, wh_writer *out, whorl_error *error)
{
    wh_tiff_stream stream = {.out = out};
    TIFF *tiff = wh_tiff_open(&stream);
    if (!tiff)
        return wh_fail_memory(error);
    describe(tiff, raster);
    bool written = true;
    for (int y = 0; written && y < raster->height;
         y++) /* without a predictor, rows are only read */
        written = TIFFWriteScanline(tiff, wh_raster_row(raster, y), (uint32_t)y, 0) > 0;
    written = written && TIFFFlush(tiff);
    TIFFClose(tiff);
    return written ? WHORL_OK
                   : wh_fail(error, WHORL_ERR_IO, "cannot write TIFF: %s", stream.complaint);
}
