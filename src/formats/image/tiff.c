/* TIFF, through libtiff's conversion of every layout to premultiplied colour. A page is a print. */
#include <stdlib.h>

#include "base/numeric.h"
#include "formats/image/tiff_samples.h"
#include "formats/partial_read.h"
#include "formats/resolution.h"
#include "image/bit_depth.h"
#include "image/original.h"

static whorl_status fail_damaged(const wh_tiff_stream *stream, whorl_error *error)
{
    const char *cause = stream->complaint[0] ? stream->complaint : "its structure is broken";
    return wh_fail(error, WHORL_ERR_DAMAGED, "damaged TIFF: %s",
                   stream->cut_short ? "the file is cut short" : cause);
}

/* Stands in for libtiff's routines for grey, which mishandle alpha. */
static void put_grey(TIFFRGBAImage *page, uint32_t *out, uint32_t left, uint32_t top,
                     uint32_t width, uint32_t height, int32_t skip_in, int32_t skip_out,
                     unsigned char *samples) /* NOLINT(readability-non-const-parameter) */
{
    (void)left, (void)top;
    const unsigned flip = page->photometric == PHOTOMETRIC_MINISWHITE ? WH_WHITE : 0;
    const bool has_alpha = page->alpha && page->samplesperpixel > 1;
    for (int64_t y = 0; y < height; y++) {
        for (int64_t x = 0; x < width; x++) {
            const size_t at = (size_t)(y * ((int64_t)width + skip_in) + x) * page->samplesperpixel;
            const unsigned alpha = has_alpha ? samples[at + 1] : WH_WHITE;
            unsigned grey = samples[at] ^ flip;
            if (page->alpha == EXTRASAMPLE_UNASSALPHA)
                grey = wh_shard(grey, alpha);
            out[y * ((int64_t)width + skip_out) + x] = alpha << 24 | grey * 0x010101;
        }
    }
}

/* libtiff takes any fourth channel for alpha, even infrared or a saved selection. */
static bool has_stated_alpha(TIFF *tiff)
{
    uint16_t count = 0;
    uint16_t *kinds = NULL;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return count && kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

static uint8_t flatten(uint32_t pixel)
{
    const int grey = wh_grey(TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel));
    return (uint8_t)wh_min(grey + WH_WHITE - (int)TIFFGetA(pixel), WH_WHITE);
}

static void put_pixel(whorl_image *image, size_t at, uint32_t pixel)
{
    uint8_t *colour = image->original.samples;
    if (!colour)
        image->pixels[at] = flatten(pixel);
    for (int i = 0; colour && i < 3; i++)
        colour[3 * at + i] =
            (uint8_t)wh_min((uint8_t)(pixel >> 8 * i) + WH_WHITE - (int)TIFFGetA(pixel), WH_WHITE);
}

/* A strip or a row of tiles at a time, so that the page is not held whole in colour. */
static whorl_status read_bands(TIFFRGBAImage *page, wh_tiff_stream *stream, whorl_image *image,
                               whorl_error *error)
{
    uint32_t stored_rows = 1;
    TIFFGetFieldDefaulted(page->tif,
                          TIFFIsTiled(page->tif) ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                          &stored_rows);
    const int band_rows = wh_max((int)wh_min_size(stored_rows, page->height), 1);
    uint32_t *band = calloc((size_t)band_rows * page->width, sizeof *band);
    if (!band)
        return wh_fail_memory(error);
    const uint32_t opaque = has_stated_alpha(page->tif) ? 0 : (uint32_t)WH_WHITE << 24;
    bool sound = true;
    stream->complaint[0] = '\0';
    for (int top = 0; sound && top < image->height; top += band_rows) {
        const int rows = wh_min(band_rows, image->height - top);
        page->row_offset = top;
        sound = TIFFRGBAImageGet(page, band, page->width, (uint32_t)rows) && !stream->complaint[0];
        for (int i = 0; sound && i < rows * image->width; i++)
            put_pixel(image, (size_t)top * image->width + i, band[i] | opaque);
    }
    free(band);
    return sound && !stream->cut_short ? WHORL_OK : fail_damaged(stream, error);
}

/* The usual scan needs no conversion, and so no room for a strip, which may be the whole page. */
static whorl_status read_grey_rows(const TIFFRGBAImage *page, wh_tiff_stream *stream,
                                   whorl_image *image, whorl_error *error)
{
    const uint8_t flip = page->photometric == PHOTOMETRIC_MINISWHITE ? WH_WHITE : 0;
    const size_t width = (size_t)image->width;
    stream->complaint[0] = '\0';
    for (uint32_t y = 0; y < page->height; y++) {
        uint8_t *row = image->pixels + y * width;
        if (TIFFReadScanline(page->tif, row, y, 0) < 0 || stream->complaint[0] || stream->cut_short)
            return fail_damaged(stream, error);
        for (size_t x = 0; x < width; x++)
            row[x] ^= flip;
    }
    return WHORL_OK;
}

static whorl_status read_pixels(TIFF *tiff, wh_tiff_stream *stream, whorl_image *image,
                                whorl_error *error)
{
    TIFFRGBAImage page;
    char cause[WH_TIFF_MESSAGE_SIZE];
    if (stream->cut_short)
        return fail_damaged(stream, error);
    if (!TIFFRGBAImageBegin(&page, tiff, 1, cause))
        return wh_fail(error, WHORL_ERR_FORMAT, "this kind of TIFF is not supported: %s", cause);
    page.req_orientation = page.orientation = ORIENTATION_TOPLEFT; /* it is turned later */
    const bool grey =
        page.photometric <= PHOTOMETRIC_MINISBLACK && page.isContig && page.bitspersample == 8;
    if (grey)
        page.put.contig = put_grey;
    const bool plain = grey && !TIFFIsTiled(tiff) && TIFFScanlineSize(tiff) == image->width;
    const whorl_status status = plain ? read_grey_rows(&page, stream, image, error)
                                      : read_bands(&page, stream, image, error);
    TIFFRGBAImageEnd(&page);
    return status;
}

static whorl_status read_original(TIFF *tiff, wh_tiff_stream *stream, wh_tiff_layout layout,
                                  whorl_image *image, whorl_error *error)
{
    WH_TRY(wh_image_keep(image, layout.colour, layout.depth, error));
    if (layout.depth == WHORL_DEPTH_8)
        return read_pixels(tiff, stream, image, error);
    stream->complaint[0] = '\0';
    const bool sound = wh_tiff_read_deep(tiff, &layout, &image->original);
    return sound && !stream->cut_short && !stream->complaint[0] ? WHORL_OK
                                                                : fail_damaged(stream, error);
}

static void read_resolution(TIFF *tiff, whorl_image *image)
{
    float x = 0;
    float y = 0;
    uint16_t unit = RESUNIT_INCH;
    TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x);
    TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y);
    TIFFGetField(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    wh_state_resolution(image, x, y, wh_tiff_unit(unit));
}

static whorl_status decode_page(TIFF *tiff, wh_tiff_stream *stream, const whorl_input *input,
                                whorl_image **image, whorl_error *error)
{
    const bool keeps_original = wh_input_keeps_originals(input);
    uint32_t width = 0;
    uint32_t height = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    WH_TRY(wh_image_new(width, height, image, error));
    read_resolution(tiff, *image);
    WH_TRY(wh_size_limit_check(wh_input_size_limit(input), *image, error));
    wh_tiff_layout layout = wh_tiff_layout_of(tiff);
    if (!keeps_original && layout.depth == WHORL_DEPTH_FLOAT && layout.bits == 16)
        layout.depth = WHORL_DEPTH_16; /* light is never negative, though the tag says signed */
    if (keeps_original || layout.depth == WHORL_DEPTH_16)
        WH_TRY(read_original(tiff, stream, layout, *image, error));
    else
        WH_TRY(read_pixels(tiff, stream, *image, error));
    if (!keeps_original)
        WH_TRY(wh_image_reduce_depth(*image, layout.photometric == PHOTOMETRIC_MINISWHITE, error));
    uint16_t orientation = ORIENTATION_TOPLEFT;
    TIFFGetField(tiff, TIFFTAG_ORIENTATION, &orientation);
    uint64_t exif_offset;
    (*image)->ppi_from_exif = TIFFGetField(tiff, TIFFTAG_EXIFIFD, &exif_offset);
    return wh_input_orient(input, image, orientation, error);
}

static bool is_thumbnail_or_mask(TIFF *tiff)
{
    uint32_t kind = 0;
    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
    return kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

static whorl_status read_page(TIFF *tiff, wh_tiff_stream *stream, wh_partial_read *pages,
                              whorl_error *error)
{
    whorl_image *image;
    whorl_error cause;
    const whorl_status status = decode_page(tiff, stream, pages->input, &image, &cause);
    if (status == WHORL_OK)
        WH_TRY(wh_input_add_image(pages->input, image, status, error));
    else
        whorl_image_free(image);
    if (stream->cut_short)
        return fail_damaged(stream, error);
    return wh_partial_read_count(pages, status, &cause, error);
}

static whorl_status read_pages(TIFF *tiff, wh_tiff_stream *stream, whorl_input *input,
                               whorl_error *error)
{
    wh_partial_read pages = {.input = input, .noun = "page"};
    for (;;) {
        if (!is_thumbnail_or_mask(tiff))
            WH_TRY(read_page(tiff, stream, &pages, error));
        if (TIFFLastDirectory(tiff))
            return wh_partial_read_finish(&pages, error);
        stream->complaint[0] = '\0';
        if (!TIFFReadDirectory(tiff))
            return fail_damaged(stream, error);
    }
}

static whorl_status read_tiff(wh_span file, whorl_input *input, whorl_error *error)
{
    wh_tiff_stream stream = {.in = file};
    TIFF *tiff = wh_tiff_open(&stream);
    if (!tiff)
        return fail_damaged(&stream, error);
    const whorl_status status = read_pages(tiff, &stream, input, error);
    TIFFClose(tiff);
    return status;
}

static bool is_tiff(wh_span file)
{
    return WH_STARTS_WITH(file, "II*\0") || WH_STARTS_WITH(file, "MM\0*") ||
           WH_STARTS_WITH(file, "II+\0") || WH_STARTS_WITH(file, "MM\0+");
}

const wh_format wh_format_tiff = {
    .name = "tiff",
    .aliases = {"tif"},
    .recognises = is_tiff,
    .read = read_tiff,
    .write_raster = wh_tiff_encode,
    .deepest = WHORL_DEPTH_FLOAT,
    .embeddable = true,
};
