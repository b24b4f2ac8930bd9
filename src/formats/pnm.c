/* Netpbm's PBM, PGM and PPM, as text (P1 to P3) or binary (P4 to P6). They have no field for
 * resolution, so Whorl keeps it in a comment on the second line: "# ppi 500 500". */
#include <ctype.h>
#include <math.h>

#include "base/reader.h"
#include "formats/input.h"
#include "formats/resolution.h"
#include "image/grey.h"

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

static whorl_status read_pixels(wh_reader *in, const pnm_header *header, whorl_image *image,
                                whorl_error *error)
{
    for (int i = 0; i < image->width * image->height; i++) {
        uint8_t pixel[3] = {0};
        for (int channel = 0; channel < header->channels; channel++) {
            const int64_t sample = read_sample(in, header, i % image->width, image->width);
            if (in->overrun || sample < 0 || sample > header->white)
                return fail_damaged(in, "a pixel is not a number in the stated range", error);
            const int64_t light = header->bilevel ? !sample : sample;
            pixel[channel] = (uint8_t)((light * WH_WHITE + header->white / 2) / header->white);
        }
        image->pixels[i] = wh_flatten(pixel, header->channels);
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

static whorl_status decode(wh_span file, whorl_image **image, whorl_error *error)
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
    if (header.binary)
        skip_header_end(&in, &header, *image);
    read_resolution(file, *image);
    return read_pixels(&in, &header, *image, error);
}

static whorl_status read_pnm(wh_span file, whorl_input *input, whorl_error *error)
{
    whorl_image *image = NULL;
    const whorl_status status = decode(file, &image, error);
    return wh_input_add_image(input, image, status, error);
}

static whorl_status write_pgm(const whorl_image *image, wh_writer *out, whorl_error *error)
{
    (void)error;
    wh_write_text(out, "P5" PPI_COMMENT "%ld %ld\n%d %d\n%d\n", lround(image->ppi_x),
                  lround(image->ppi_y), image->width, image->height, WH_WHITE);
    wh_write_bytes(out, image->pixels, wh_image_area(image));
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
    .aliases = {"pnm"},
    .recognises = is_pnm,
    .read = read_pnm,
    .write_image = write_pgm,
};
