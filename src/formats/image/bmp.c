/* Windows and OS/2 bitmaps. */
#include <math.h>
#include <stdlib.h>

#include "base/reader.h"
#include "formats/decode_limits.h"
#include "formats/input.h"
#include "formats/resolution.h"
#include "image/orient.h"
#include "image/original.h"
#include "image/raster.h"

enum {
    PIXEL_POINTER = 10,
    FILE_HEADER = 14,
    CORE_HEADER = 12,
    INFO_HEADER = 40,
    ALPHA_HEADER = 56,
    LONGEST_HEADER = 124,
    PALETTE_SIZE = 256,
    CHANNELS = 4,
    BOTTOM_UP = 4, /* as an orientation tag */
};

enum compression {
    PLAIN,
    RUNS_OF_8,
    RUNS_OF_4,
    BIT_FIELDS,
};

enum run_escape {
    END_OF_ROW,
    END_OF_IMAGE,
    SKIP,
};

typedef struct bmp_header {
    uint32_t pixel_offset, size;
    int64_t width, height; /* a negative height means that the top row comes first */
    uint32_t bits, compression, density_x, density_y, colours;
    uint32_t masks[CHANNELS]; /* red, green, blue, alpha */
    uint8_t palette[PALETTE_SIZE][3];
    bool tinted; /* the palette holds more than greys */
} bmp_header;

static size_t row_size(int width, uint32_t bits)
{
    return ((size_t)width * bits + 31) / 32 * 4;
}

static whorl_status fail_cut_short(whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED, "damaged BMP: the file is cut short");
}

static void read_masks(wh_reader *in, bmp_header *header)
{
    static const uint32_t usual_16[CHANNELS] = {0x7C00, 0x03E0, 0x001F, 0};
    static const uint32_t usual_24[CHANNELS] = {0xFF0000, 0xFF00, 0xFF, 0};
    memcpy(header->masks, header->bits == 16 ? usual_16 : usual_24, sizeof header->masks);
    if (header->compression != BIT_FIELDS)
        return;
    wh_reader_seek(in, FILE_HEADER + INFO_HEADER);
    for (int i = 0; i < (header->size >= ALPHA_HEADER ? CHANNELS : CHANNELS - 1); i++)
        header->masks[i] = wh_read_le(in, 4);
}

static void read_palette(wh_reader *in, bmp_header *header)
{
    const uint32_t most = 1U << header->bits;
    const uint32_t count = header->colours && header->colours < most ? header->colours : most;
    wh_reader_seek(in, FILE_HEADER + header->size);
    for (uint32_t i = 0; i < count && in->position < header->pixel_offset; i++) {
        const uint8_t *colour = wh_read_bytes(in, header->size == CORE_HEADER ? 3 : 4);
        for (int channel = 0; colour && channel < 3; channel++) {
            header->palette[i][channel] = colour[2 - channel];
            header->tinted |= colour[channel] != colour[0];
        }
    }
}

static bool is_supported(const bmp_header *header)
{
    const uint32_t bits = header->bits;
    switch (header->compression) {
    case PLAIN:
        return bits == 24 || (bits && 32 % bits == 0);
    case RUNS_OF_8:
        return bits == 8;
    case RUNS_OF_4:
        return bits == 4;
    case BIT_FIELDS:
        return bits == 16 || bits == 32;
    default:
        return false;
    }
}

static whorl_status read_header(wh_reader *in, bmp_header *header, whorl_error *error)
{
    wh_reader_seek(in, PIXEL_POINTER);
    header->pixel_offset = wh_read_le(in, 4);
    header->size = wh_read_le(in, 4);
    const size_t side_width = header->size == CORE_HEADER ? 2 : 4;
    header->width = (int32_t)wh_read_le(in, side_width);
    header->height = (int32_t)wh_read_le(in, side_width);
    wh_read_le(in, 2); /* planes */
    header->bits = wh_read_le(in, 2);
    if (header->size >= INFO_HEADER) {
        header->compression = wh_read_le(in, 4);
        wh_read_le(in, 4); /* size of the pixels */
        header->density_x = wh_read_le(in, 4);
        header->density_y = wh_read_le(in, 4);
        header->colours = wh_read_le(in, 4);
    }
    if (header->bits > 8)
        read_masks(in, header);
    else
        read_palette(in, header);
    wh_reader_seek(in, header->pixel_offset);
    if (in->overrun)
        return fail_cut_short(error);
    if (!is_supported(header))
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "a BMP of %u bits with compression %u is not supported", header->bits,
                       header->compression);
    return WHORL_OK;
}

static const uint8_t *palette_pixel(const bmp_header *header, const uint8_t *packed, size_t x)
{
    const size_t bit = x * header->bits;
    const unsigned index = packed[bit / 8] >> (8 - header->bits - bit % 8);
    return header->palette[index & ((1U << header->bits) - 1)];
}

static void put_colour(const bmp_header *header, wh_reader *row, whorl_image *image, size_t at)
{
    const uint64_t value = wh_read_le(row, header->bits / 8);
    uint8_t pixel[CHANNELS];
    for (int i = 0; i < CHANNELS; i++) {
        const uint64_t mask = header->masks[i];
        pixel[i] = mask ? (uint8_t)(((value & mask) * WH_WHITE + mask / 2) / mask) : WH_WHITE;
    }
    wh_image_put(image, at, pixel, CHANNELS);
}

/* Many programs declare an alpha channel and leave it zero. */
static bool uses_alpha(wh_reader pixels, const bmp_header *header, size_t count)
{
    const uint32_t mask = header->masks[CHANNELS - 1];
    for (size_t i = 0; mask && i < count && wh_reader_left(&pixels); i++)
        if (wh_read_le(&pixels, header->bits / 8) & mask)
            return true;
    return false;
}

static whorl_status read_rows(wh_reader *in, const bmp_header *header, whorl_image *image,
                              whorl_error *error)
{
    size_t at = 0;
    for (int y = 0; y < image->height; y++) {
        wh_reader row = wh_read_part(in, row_size(image->width, header->bits));
        if (!row.data)
            return fail_cut_short(error);
        for (size_t x = 0; x < (size_t)image->width; x++, at++) {
            if (header->bits > 8)
                put_colour(header, &row, image, at);
            else
                wh_image_put(image, at, palette_pixel(header, row.data, x), 3);
        }
    }
    return WHORL_OK;
}

static whorl_status read_runs(wh_reader *in, const bmp_header *header, whorl_image *image,
                              whorl_error *error)
{
    for (size_t at = 0; at < wh_image_area(image); at++)
        wh_image_put(image, at, header->palette[0], 3);
    const size_t width = (size_t)image->width;
    size_t x = 0;
    size_t y = 0;
    for (const uint8_t *code; (code = wh_read_bytes(in, 2));) {
        const bool repeated = code[0] > 0;
        if (!repeated && code[1] == END_OF_IMAGE)
            return WHORL_OK;
        if (!repeated && code[1] <= SKIP) {
            x = code[1] == END_OF_ROW ? 0 : x + wh_read_le(in, 1);
            y += code[1] == END_OF_ROW ? 1 : wh_read_le(in, 1);
            continue;
        }
        const size_t count = repeated ? code[0] : code[1];
        const uint8_t *packed =
            repeated ? &code[1] : wh_read_bytes(in, (count * header->bits + 15) / 16 * 2);
        /* Some writers encode a row's padding too. */
        if (y >= (size_t)image->height ||
            (x + count) * header->bits > 8 * row_size(image->width, header->bits))
            return wh_fail(error, WHORL_ERR_DAMAGED, "damaged BMP: a run leaves the image");
        for (size_t i = 0; packed && i < count && x + i < width; i++)
            wh_image_put(image, y * width + x + i,
                         palette_pixel(header, packed, repeated ? i % (8 / header->bits) : i), 3);
        x += count;
    }
    return fail_cut_short(error);
}

static whorl_status decode(wh_span file, const whorl_input *input, whorl_image **image,
                           whorl_error *error)
{
    wh_reader in = wh_reader_on(file.data, file.size);
    bmp_header header = {0};
    WH_TRY(read_header(&in, &header, error));
    WH_TRY(wh_image_new(header.width, llabs(header.height), image, error));
    wh_state_resolution(*image, header.density_x, header.density_y, WH_METRE);
    WH_TRY(wh_size_limit_check(wh_input_size_limit(input), *image, error));
    if (wh_input_keeps_originals(input))
        WH_TRY(wh_image_keep(*image, header.bits > 8 || header.tinted, WHORL_DEPTH_8, error));
    if (!uses_alpha(in, &header, wh_image_area(*image)))
        header.masks[CHANNELS - 1] = 0;
    const bool runs = header.compression == RUNS_OF_8 || header.compression == RUNS_OF_4;
    if (runs)
        WH_TRY(wh_check_compression_ratio(*image, file.size, error));
    WH_TRY((runs ? read_runs : read_rows)(&in, &header, *image, error));
    return header.height > 0 ? wh_image_orient(image, BOTTOM_UP, error) : WHORL_OK;
}

static whorl_status read_bmp(wh_span file, whorl_input *input, whorl_error *error)
{
    whorl_image *image = NULL;
    const whorl_status status = decode(file, input, &image, error);
    return wh_input_add_image(input, image, status, error);
}

/* Two letters alone would take text for a bitmap. */
static bool is_bmp(wh_span file)
{
    wh_reader in = wh_reader_on(file.data, file.size);
    wh_reader_seek(&in, FILE_HEADER);
    return WH_STARTS_WITH(file, "BM") && wh_read_le(&in, 4) <= LONGEST_HEADER;
}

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

static whorl_status write_bmp(const whorl_raster *image, wh_writer *out, whorl_error *error)
{
    (void)error;
    const uint32_t bits = 8 * (uint32_t)image->channels;
    const uint32_t greys = image->channels == 1 ? PALETTE_SIZE : 0;
    const size_t stride = row_size(image->width, bits);
    const uint32_t pixel_size = (uint32_t)stride * (uint32_t)image->height;
    const uint32_t pixel_offset = FILE_HEADER + INFO_HEADER + 4 * greys;
    wh_write_text(out, "BM");
    wh_write_le(out, pixel_offset + pixel_size, 4);
    wh_write_le(out, 0, 4);
    wh_write_le(out, pixel_offset, 4);
    wh_write_le(out, INFO_HEADER, 4);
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

const wh_format wh_format_bmp = {
    .name = "bmp",
    .recognises = is_bmp,
    .read = read_bmp,
    .write_raster = write_bmp,
    .embeddable = true,
};
