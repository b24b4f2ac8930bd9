/* PNG, through libpng, which reports failure by a long jump. */
#include <math.h>
#include <png.h>
#include <stdlib.h>

#include "base/reader.h"
#include "formats/image/exif.h"
#include "formats/image/png_encode.h"
#include "formats/input.h"
#include "formats/resolution.h"
#include "image/original.h"
#include "image/raster.h"

typedef struct png_decoder {
    png_structp png;
    png_infop info;
    wh_reader in;
    whorl_input *input;
    void *row;
    whorl_image *image;
} png_decoder;

static const bool LOW_BYTE_FIRST = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;

static void on_error(png_structp png, const char *message)
{
    wh_describe(png_get_error_ptr(png), WHORL_ERR_DAMAGED, "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    (void)png, (void)message;
}

static void take_bytes(png_structp png, png_bytep data, size_t size)
{
    const uint8_t *bytes = wh_read_bytes(png_get_io_ptr(png), size);
    if (!bytes)
        png_error(png, "the file is cut short");
    memcpy(data, bytes, size);
}

static void give_bytes(png_structp png, png_bytep data, size_t size)
{
    wh_write_bytes(png_get_io_ptr(png), data, size);
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

/* Reads every `step_y`th row of every `step_x`th column. Placing the passes of an interlaced
 * file here saves holding the whole image in colour. */
static void read_pass(const png_decoder *decoder, int left, int top, int step_x, int step_y)
{
    whorl_image *image = decoder->image;
    const int channels = png_get_channels(decoder->png, decoder->info);
    const bool as_it_is = step_x == 1 && channels == 1 && !image->original.samples;
    for (int y = top; y < image->height && left < image->width; y += step_y) {
        if (as_it_is) {
            png_read_row(decoder->png, image->pixels + (size_t)y * image->width, NULL);
            continue;
        }
        png_read_row(decoder->png, decoder->row, NULL);
        for (int x = left, first = 0; x < image->width; x += step_x, first += channels) {
            const size_t at = (size_t)y * image->width + x;
            if (image->original.depth == WHORL_DEPTH_16)
                wh_image_put_deep(image, at, (const uint16_t *)decoder->row + first, channels);
            else
                wh_image_put(image, at, (const uint8_t *)decoder->row + first, channels);
        }
    }
}

/* Returns the orientation tag, or 0. */
static unsigned read_metadata(const png_decoder *decoder)
{
    wh_state_resolution(decoder->image, png_get_x_pixels_per_meter(decoder->png, decoder->info),
                        png_get_y_pixels_per_meter(decoder->png, decoder->info), WH_METRE);
    png_uint_32 size;
    png_bytep exif;
    if (!png_get_eXIf_1(decoder->png, decoder->info, &size, &exif))
        return 0;
    return wh_exif_read((wh_span){exif, size}, decoder->image);
}

static whorl_status decode(png_decoder *decoder, whorl_error *error)
{
    png_structp png = decoder->png;
    png_infop info = decoder->info;
    if (setjmp(png_jmpbuf(png)))
        return WHORL_ERR_DAMAGED;
    png_set_read_fn(png, &decoder->in, take_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours are checked below */
    png_read_info(png, info);
    WH_TRY(wh_image_new(png_get_image_width(png, info), png_get_image_height(png, info),
                        &decoder->image, error));
    read_metadata(decoder);
    WH_TRY(wh_size_limit_check(wh_input_size_limit(decoder->input), decoder->image, error));
    const whorl_depth depth = png_get_bit_depth(png, info) > 8 ? WHORL_DEPTH_16 : WHORL_DEPTH_8;
    const bool colour = png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR;
    if (!colour && depth == WHORL_DEPTH_8)
        wh_input_count_plain_grey(decoder->input);
    if (wh_input_keeps_originals(decoder->input) || depth == WHORL_DEPTH_16)
        WH_TRY(wh_image_keep(decoder->image, colour, depth, error));
    png_set_expand(png);
    if (LOW_BYTE_FIRST)
        png_set_swap(png);
    png_read_update_info(png, info);
    decoder->row = malloc(png_get_rowbytes(png, info));
    if (!decoder->row)
        return wh_fail_memory(error);

    if (png_get_interlace_type(png, info) == PNG_INTERLACE_NONE)
        read_pass(decoder, 0, 0, 1, 1);
    else
        for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
            read_pass(decoder, PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass),
                      PNG_PASS_COL_OFFSET(pass), PNG_PASS_ROW_OFFSET(pass));
    png_read_end(png, info);
    /* Exif may also come after the pixels. */
    return wh_input_orient(decoder->input, &decoder->image, read_metadata(decoder), error);
}

static whorl_status read_png(wh_span file, whorl_input *input, whorl_error *error)
{
    png_decoder decoder = {.in = wh_reader_on(file.data, file.size), .input = input};
    decoder.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    decoder.info = png_create_info_struct(decoder.png);
    const whorl_status status = decoder.info ? decode(&decoder, error) : wh_fail_memory(error);
    png_destroy_read_struct(&decoder.png, &decoder.info, NULL);
    free(decoder.row);
    return wh_input_add_image(input, decoder.image, status, error);
}

static bool encode(png_structp png, png_infop info, const whorl_raster *raster, wh_writer *out)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_write_fn(png, out, give_bytes, flush_nothing);
    png_set_IHDR(png, info, (png_uint_32)raster->width, (png_uint_32)raster->height,
                 8 * (int)wh_sample_size(raster->depth),
                 raster->channels == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (raster->ppi_x > 0)
        png_set_pHYs(png, info, (png_uint_32)lround(raster->ppi_x * WH_METRE),
                     (png_uint_32)lround(raster->ppi_y * WH_METRE), PNG_RESOLUTION_METER);
    png_write_info(png, info);
    if (LOW_BYTE_FIRST)
        png_set_swap(png);
    for (int y = 0; y < raster->height; y++)
        png_write_row(png, wh_raster_row(raster, y));
    png_write_end(png, info);
    return true;
}

whorl_status wh_png_encode(const whorl_raster *raster, wh_writer *out, whorl_error *error)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    const bool encoded = info && encode(png, info, raster, out);
    png_destroy_write_struct(&png, &info);
    return encoded ? WHORL_OK : wh_fail_memory(error);
}

static bool is_png(wh_span file)
{
    return WH_STARTS_WITH(file, "\x89PNG");
}

const wh_format wh_format_png = {
    .name = "png",
    .recognises = is_png,
    .read = read_png,
    .write_raster = wh_png_encode,
    .deepest = WHORL_DEPTH_16,
    .embeddable = true,
};
