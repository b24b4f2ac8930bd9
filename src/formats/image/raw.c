/* The order of a pixel's bytes, or of a byte's pixels, is the one that gives the smoother image. A
 * wrong size can fill the file at another depth, so what is smooth in neither order is refused. */
#include "formats/image/raw.h"

#include <stdlib.h>

#include "base/reader.h"
#include "formats/input.h"
#include "image/original.h"

int wh_raw_depth(const whorl_read_options *options, size_t file_size)
{
    if (options->width <= 0 || options->height <= 0)
        return 0;
    const uint64_t width = (uint64_t)options->width, height = (uint64_t)options->height;
    if (file_size == width * height)
        return 8;
    if (file_size == 2 * width * height)
        return 16;
    return file_size == (width * height + 1) / 2 || file_size == (width + 1) / 2 * height ? 4 : 0;
}

static bool is_clearly_less(int64_t a, int64_t b)
{
    return 4 * a < 3 * b;
}

static whorl_status refuse_size(const whorl_image *image, size_t size, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED,
                   "%d x %d raw pixels of 8 bits take %zu bytes, but the file has %zu, and is no "
                   "image of that size in 4 or 16 bits",
                   image->width, image->height, wh_image_area(image), size);
}

static whorl_status take_halves(wh_reader in, whorl_image *image, whorl_input *input,
                                whorl_error *error)
{
    int64_t within = 0, apart = 0, high_first = 0, low_first = 0;
    wh_reader ahead = in;
    for (int last = (int)wh_read_be(&ahead, 1); wh_reader_left(&ahead);) {
        const int next = (int)wh_read_be(&ahead, 1);
        within += abs(last / 16 - last % 16);
        apart += abs(last / 16 - next / 16);
        high_first += abs(last % 16 - next / 16);
        low_first += abs(last / 16 - next % 16);
        last = next;
    }
    if (is_clearly_less(apart, within))
        return refuse_size(image, in.size, error);
    const bool swapped = is_clearly_less(low_first, high_first);
    const size_t width = (size_t)image->width;
    const size_t row = in.size == (wh_image_area(image) + 1) / 2 ? width : width + 1;
    uint8_t *pixel = image->pixels;
    uint32_t byte = 0;
    for (size_t i = 0; i < row * (size_t)image->height; i++) {
        byte = i % 2 ? byte : wh_read_be(&in, 1);
        if (i % row < width)
            *pixel++ = (uint8_t)((i % 2 == swapped ? byte / 16 : byte % 16) * (WH_WHITE / 15));
    }
    wh_input_note(input, "read as 4 bits a pixel, the %s half of a byte first",
                  swapped ? "low" : "high");
    return WHORL_OK;
}

static int64_t roughness(wh_reader in, bool big_endian)
{
    int64_t sum = 0, last = 0;
    while (wh_reader_left(&in)) {
        const int64_t next = big_endian ? wh_read_be(&in, 2) : wh_read_le(&in, 2);
        sum += in.position > 2 ? llabs(next - last) : 0;
        last = next;
    }
    return sum;
}

static whorl_status take_words(wh_reader in, whorl_image *image, whorl_input *input,
                               whorl_error *error)
{
    const int64_t big = roughness(in, true), little = roughness(in, false);
    const bool big_endian = is_clearly_less(big, little);
    if (!big_endian && !is_clearly_less(little, big) && little != big)
        return refuse_size(image, in.size, error);
    WH_TRY(wh_image_keep(image, false, WHORL_DEPTH_16, error));
    for (size_t i = 0; i < wh_image_area(image); i++)
        wh_image_put_scaled(image, i, big_endian ? wh_read_be(&in, 2) : wh_read_le(&in, 2),
                            UINT16_MAX);
    wh_input_note(input, "read as 16 bits a pixel, the %s byte first", big_endian ? "high" : "low");
    return WHORL_OK;
}

static whorl_status read_raw(wh_span file, whorl_input *input, whorl_error *error)
{
    const whorl_read_options *options = wh_input_options(input);
    if (options->width <= 0 || options->height <= 0)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "raw pixels need a width and a height");
    whorl_image *image;
    WH_TRY(wh_image_new(options->width, options->height, &image, error));
    const int depth = wh_raw_depth(options, file.size);
    whorl_status status = WHORL_OK;
    if (depth == 8)
        memcpy(image->pixels, file.data, file.size);
    else if (depth == 4)
        status = take_halves(wh_reader_on(file.data, file.size), image, input, error);
    else if (depth == 16)
        status = take_words(wh_reader_on(file.data, file.size), image, input, error);
    else
        status = refuse_size(image, file.size, error);
    image->ppi_x = image->ppi_y = 0;
    return wh_input_add_image(input, image, status, error);
}

const wh_format wh_format_raw = {
    .name = "raw",
    .read = read_raw,
};
