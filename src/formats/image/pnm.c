/* Netpbm's PBM, PGM and PPM, as text (P1 to P3) or binary (P4 to P6). They have no field for
 * resolution, so Whorl keeps it in a comment on the second line: "# ppi 500 500". */
#include <ctype.h>
#include <math.h>

#include "base/reader.h"
#include "formats/input.h"
#include "formats/resolution.h"
#include "image/original.h"
#include "image/raster.h"

#define PPI_COMMENT "\n# ppi "

enum {
    MAGIC_SIZE = 2,
    MAX_DIGITS = 18,
    INVALID = -1,
};

typedef struct pnm_header {
    bool binary, bilevel;
    int channels;
    int64_t white;
} pnm_header;

static int peek(const wh_reader *in)
{
    return wh_reader_left(in) ? in->data[in->position] : 0;
}

static void skip_spaces_and_comments(wh_reader *in)
{
    for (bool comment = false; wh_reader_left(in); in->position++) {
        comment = peek(in) == '#' || (comment && peek(in) != '\n' && peek(in) != '\r');
        if (!comment && !isspace(peek(in)))
            return;
    }
    in->overrun = true;
}

static int64_t read_number(wh_reader *in, int most_digits)
{
    skip_spaces_and_comments(in);
    int64_t value = isdigit(peek(in)) ? 0 : INVALID;
    for (int i = 0; i < most_digits && isdigit(peek(in)); i++)
        value = 10 * value + in->data[in->position++] - '0';
    return value;
}

static int64_t read_sample(wh_reader *in, const pnm_header *header, int x, int width)
{
    if (!header->binary)
        return read_number(in, header->bilevel ? 1 : MAX_DIGITS);
    if (!header->bilevel)
        return wh_read_be(in, header->white > WH_WHITE ? 2 : 1);
    const int bit = peek(in) >> (7 - x % 8) & 1;
    if (x % 8 == 7 || x == width - 1)
        wh_read_bytes(in, 1);
    return bit;
}

static whorl_status fail_damaged(const wh_reader *in, const char *cause, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED, "damaged PGM, PBM or PPM: %s",
                   in->overrun ? "the file is cut short" : cause);
}

static whorl_status copy_pixels(wh_reader *in, whorl_raster raster, whorl_error *error)
{
    const size_t size = raster.stride * (size_t)raster.height;
    const uint8_t *bytes = wh_read_bytes(in, size);
    if (!bytes)
        return fail_damaged(in, "", error);
    memcpy(raster.samples, bytes, size);
    return WHORL_OK;
}

static whorl_status read_pixels(wh_reader *in, const pnm_header *header, whorl_image *image,
                                whorl_error *error)
{
    const bool deep = image->original.depth == WHORL_DEPTH_16;
    const int64_t white = deep ? UINT16_MAX : WH_WHITE;
    if (header->binary && header->white == WH_WHITE &&
        (header->channels == 1 || image->original.samples))
        return copy_pixels(in, wh_image_samples(image), error);
    for (int i = 0; i < image->width * image->height; i++) {
        uint16_t pixel[3] = {0};
        for (int channel = 0; channel < header->channels; channel++) {
            const int64_t sample = read_sample(in, header, i % image->width, image->width);
            if (in->overrun || sample < 0 || sample > header->white)
                return fail_damaged(in, "a pixel is not a number in the stated range", error);
            const int64_t light = header->bilevel ? !sample : sample;
            pixel[channel] = (uint16_t)((light * white + header->white / 2) / header->white);
        }
        if (deep)
            wh_image_put_deep(image, (size_t)i, pixel, header->channels);
        else
            wh_image_put(image, (size_t)i, (uint8_t[]){pixel[0], pixel[1], pixel[2]},
                         header->channels);
    }
    return WHORL_OK;
}

static void read_resolution(wh_span file, whorl_image *image)
{
    const wh_span rest = {(const char *)file.data + MAGIC_SIZE, file.size - MAGIC_SIZE};
    wh_reader in = wh_reader_on(rest.data, rest.size);
    wh_reader_seek(&in, strlen(PPI_COMMENT));
    const double x = (double)read_number(&in, MAX_DIGITS);
    const double y = peek(&in) == ' ' ? (double)read_number(&in, MAX_DIGITS) : x;
    wh_state_resolution(image, x, y, WH_STARTS_WITH(rest, PPI_COMMENT) ? WH_INCH : WH_NO_UNIT);
}

/* One space ends the header, or the CRLF of a Windows program if the file's size bears that out. */
static void skip_header_end(wh_reader *in, const pnm_header *header, const whorl_image *image)
{
    const size_t width = (size_t)image->width;
    const size_t pixel = (size_t)header->channels * (header->white > WH_WHITE ? 2 : 1);
    const size_t size = (header->bilevel ? (width + 7) / 8 : width * pixel) * (size_t)image->height;
    if (wh_read_be(in, 1) == '\r' && peek(in) == '\n' && wh_reader_left(in) > size)
        wh_read_bytes(in, 1);
}

static whorl_status decode(wh_span file, const whorl_input *input, whorl_image **image,
                           whorl_error *error)
{
    wh_reader in = wh_reader_on(file.data, file.size);
    const int kind = (uint8_t)wh_read_be(&in, MAGIC_SIZE) - '1';
    pnm_header header = {kind >= 3, kind % 3 == 0, kind % 3 == 2 ? 3 : 1, 1};
    const int64_t width = read_number(&in, MAX_DIGITS);
    const int64_t height = read_number(&in, MAX_DIGITS);
    if (!header.bilevel)
        header.white = read_number(&in, MAX_DIGITS);
    if (width == INVALID || height == INVALID || header.white < 1 || header.white > UINT16_MAX)
        return fail_damaged(&in, "the header lacks a valid size or white level", error);
    WH_TRY(wh_image_new(width, height, image, error));
    read_resolution(file, *image);
    WH_TRY(wh_size_limit_check(wh_input_size_limit(input), *image, error));
    if (wh_input_keeps_originals(input) || header.white > WH_WHITE)
        WH_TRY(wh_image_keep(*image, header.channels > 1,
                             header.white > WH_WHITE ? WHORL_DEPTH_16 : WHORL_DEPTH_8, error));
    if (header.binary)
        skip_header_end(&in, &header, *image);
    return read_pixels(&in, &header, *image, error);
}

static whorl_status read_pnm(wh_span file, whorl_input *input, whorl_error *error)
{
    whorl_image *image = NULL;
    const whorl_status status = decode(file, input, &image, error);
    return wh_input_add_image(input, image, status, error);
}

static whorl_status write_pnm(const whorl_raster *raster, wh_writer *out, whorl_error *error)
{
    (void)error;
    const bool deep = raster->depth == WHORL_DEPTH_16;
    wh_write_text(out, "P%d", raster->channels == 1 ? 5 : 6);
    if (raster->ppi_x > 0)
        wh_write_text(out, PPI_COMMENT "%ld %ld", lround(raster->ppi_x), lround(raster->ppi_y));
    wh_write_text(out, "\n%d %d\n%d\n", raster->width, raster->height,
                  deep ? UINT16_MAX : WH_WHITE);
    for (int y = 0; y < raster->height; y++) {
        const void *row = wh_raster_row(raster, y);
        if (!deep)
            wh_write_bytes(out, row, wh_row_bytes(raster));
        for (size_t i = 0; deep && i < wh_row_samples(raster); i++)
            wh_write_be(out, ((const uint16_t *)row)[i], 2);
    }
    return WHORL_OK;
}

static bool is_pnm(wh_span file)
{
    const uint8_t *start = file.data;
    return file.size > MAGIC_SIZE && start[0] == 'P' && start[1] >= '1' && start[1] <= '6' &&
           (isspace(start[2]) || start[2] == '#');
}

const wh_format wh_format_pnm = {
    .name = "pgm",
    .aliases = {"pnm", "ppm"},
    .recognises = is_pnm,
    .read = read_pnm,
    .write_raster = write_pnm,
    .deepest = WHORL_DEPTH_16,
    .embeddable = true,
};
