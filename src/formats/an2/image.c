#include "formats/an2/image.h"

#include "base/numeric.h"
#include "formats/an2/codes.h"
#include "formats/image/bilevel.h"
#include "formats/resolution.h"
#include "image/bit_depth.h"
#include "image/original.h"
#include "os/text/decimal.h"

enum {
    SCANNED_FIELD = 11, /* of Type-1, in pixels a millimetre */
    TRANSMITTED_FIELD = 12,

    BINARY_IMPRESSION_OFFSET = 5,
    BINARY_POSITIONS = 6,
    MAX_COARSE_PPI = 375, /* half way from 250 to 500 */
    COLOURS = 3,
    MAX_SAMPLE_BITS = 16,
};

/* What a record says of its pixels. */
typedef struct picture {
    int width, height;
    int bits; /* to a pixel; or WH_AN2_ABSENT */
    bool compressed, bilevel;
    bool keep_original;
    whorl_point ppi; /* or 0 */
    wh_reader data;
} picture;

bool wh_an2_is_image(int type)
{
    return (type >= WH_AN2_COARSE_FINGER && type <= WH_AN2_USER_IMAGE) || type == WH_AN2_LATENT ||
           type == WH_AN2_FINGER || type == WH_AN2_PALM;
}

static double header_ppi(const wh_an2_record *header, int number)
{
    const wh_reader text = wh_an2_field(header, number);
    const double per_metre =
        text.size ? 1000 * wh_decimal_read((const char *)text.data, text.size) : 0;
    return wh_ppi_believable(per_metre / WH_METRE) ? wh_ppi_meant(per_metre, WH_METRE) : 0;
}

static picture read_binary(const wh_an2_record *record, const wh_an2_record *header,
                           whorl_print *print)
{
    wh_reader body = record->body;
    wh_reader_seek(&body, BINARY_IMPRESSION_OFFSET);
    print->impression = wh_an2_impression((int)wh_read_be(&body, 1));
    whorl_positions positions = {0};
    for (int i = 0; i < BINARY_POSITIONS; i++)
        wh_an2_add_position(&positions, (int)wh_read_be(&body, 1));
    wh_an2_place(print, &positions);

    const bool native = wh_read_be(&body, 1) != 0;
    double ppi = header_ppi(header, TRANSMITTED_FIELD);
    if (ppi == 0)
        ppi = native ? header_ppi(header, SCANNED_FIELD) : WHORL_PPI;
    /* The header speaks of the full resolution, unless all the images have half of it. */
    const int type = record->type;
    if ((type == WH_AN2_COARSE_FINGER || type == WH_AN2_COARSE_BILEVEL) && ppi > MAX_COARSE_PPI)
        ppi /= 2;
    picture stated = {.bits = 8, .ppi = {ppi, ppi}};
    stated.bilevel = type == WH_AN2_COARSE_BILEVEL || type == WH_AN2_BILEVEL;
    stated.width = (int)wh_read_be(&body, 2);
    stated.height = (int)wh_read_be(&body, 2);
    stated.compressed = wh_read_be(&body, 1) != 0;
    stated.data = wh_read_part(&body, wh_reader_left(&body));
    return stated;
}

static picture read_tagged(const wh_an2_record *record, whorl_print *print)
{
    print->impression = wh_an2_impression(wh_an2_field_number(record, WH_AN2_IMPRESSION));
    const whorl_positions positions = wh_an2_positions(wh_an2_field(record, WH_AN2_POSITION));
    wh_an2_place(print, &positions);
    const wh_reader compression = wh_an2_field(record, WH_AN2_COMPRESSION);
    return (picture){
        .width = wh_an2_field_number(record, WH_AN2_WIDTH),
        .height = wh_an2_field_number(record, WH_AN2_HEIGHT),
        .bits = wh_an2_field_number(record, WH_AN2_DEPTH),
        .compressed = compression.size && !wh_an2_says(compression, "NONE"),
        .ppi = wh_an2_resolution(record, WH_AN2_UNIT),
        .data = wh_an2_field(record, WH_AN2_DATA),
    };
}

/* The bytes to a pixel if the data is as long as raw pixels would be, and otherwise 0. */
static int raw_pixel_size(const picture *stated)
{
    if (stated->width <= 0 || stated->height <= 0)
        return 0;
    const uint64_t area = (uint64_t)stated->width * (uint64_t)stated->height;
    const uint64_t size = stated->data.size / area;
    const bool grey_or_rgb = size == 1 || size == 2 || size == COLOURS || size == 2ULL * COLOURS;
    const bool padding_only = stated->data.size % area < (uint64_t)stated->width;
    return grey_or_rgb && padding_only ? (int)size : 0;
}

/* Samples that pass their stated depth must fill their bytes instead. */
static uint32_t white_of(wh_reader samples, size_t sample_size, int bits)
{
    const uint32_t full = (1U << 8 * sample_size) - 1;
    const uint32_t white = bits > 0 && bits < MAX_SAMPLE_BITS ? (1U << bits) - 1 : full;
    while (white < full && wh_reader_left(&samples))
        if (wh_read_be(&samples, sample_size) > white)
            return full;
    return white < full ? white : full;
}

static whorl_status take_deep(wh_reader samples, int channels, uint32_t white, bool keep_original,
                              whorl_image **image, whorl_error *error)
{
    whorl_status status = wh_image_keep(*image, channels > 1, WHORL_DEPTH_16, error);
    for (size_t i = 0; status == WHORL_OK && wh_reader_left(&samples); i++)
        wh_image_put_scaled(*image, i, wh_read_be(&samples, 2), white);
    if (status == WHORL_OK && !keep_original)
        status = wh_image_reduce_depth(*image, false, error);
    if (status != WHORL_OK)
        whorl_image_free(*image);
    return status;
}

static whorl_status decode_raw(const picture *stated, int pixel_size, whorl_image **image,
                               whorl_error *error)
{
    WH_TRY(wh_image_new(stated->width, stated->height, image, error));
    (*image)->ppi_x = (*image)->ppi_y = 0;
    const int channels = pixel_size < COLOURS ? 1 : COLOURS;
    const size_t sample_size = (size_t)(pixel_size / channels), area = wh_image_area(*image);
    wh_reader data = stated->data;
    wh_reader samples = wh_read_part(&data, area * (size_t)pixel_size);
    const uint32_t white = white_of(samples, sample_size, stated->bits / channels);
    if (sample_size > 1)
        return take_deep(samples, channels, white, stated->keep_original, image, error);
    if (pixel_size == 1 && white == WH_WHITE) {
        memcpy((*image)->pixels, samples.data, area);
        return WHORL_OK;
    }
    if (stated->keep_original &&
        wh_image_keep(*image, channels > 1, WHORL_DEPTH_8, error) != WHORL_OK) {
        whorl_image_free(*image);
        return WHORL_ERR_MEMORY;
    }
    for (size_t i = 0; i < area; i++) {
        uint8_t pixel[COLOURS];
        for (int k = 0; k < channels; k++)
            pixel[k] = (uint8_t)((wh_read_be(&samples, 1) * WH_WHITE + white / 2) / white);
        wh_image_put(*image, i, pixel, channels);
    }
    return WHORL_OK;
}

/* The compression field is often wrong, but raw pixels can begin like any signature. */
static whorl_status decode(const picture *stated, wh_size_limit limit, whorl_image **image,
                           whorl_error *error)
{
    if (stated->data.size == 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "it holds no image data");
    if (stated->bilevel)
        return wh_bilevel_decode(stated->data, stated->width, stated->height, stated->compressed,
                                 limit, image, error);
    const int pixel_size = raw_pixel_size(stated);
    if (pixel_size && !stated->compressed)
        return decode_raw(stated, pixel_size, image, error);
    const wh_span stream = {stated->data.data, stated->data.size};
    const whorl_status status =
        stated->keep_original
            ? wh_read_embedded_original(stream, stated->width, stated->height, image, error)
            : wh_read_embedded(stream, stated->width, stated->height, limit, image, error);
    if (status == WHORL_ERR_FORMAT && pixel_size)
        return decode_raw(stated, pixel_size, image, error);
    if (status == WHORL_ERR_FORMAT && !stated->compressed)
        return wh_fail(error, WHORL_ERR_DAMAGED, "%zu bytes are not the raw pixels of %d x %d",
                       stated->data.size, wh_max(stated->width, 0), wh_max(stated->height, 0));
    return status;
}

/* Returns whether every box was usable. */
static bool read_boxes(wh_reader field, whorl_print *print)
{
    bool all = true;
    while (wh_reader_left(&field)) {
        wh_reader items = wh_an2_subfield(&field);
        whorl_finger_box box = {.position = wh_an2_next_number(&items)};
        box.left = wh_clamp(wh_an2_next_number(&items), 0, print->width);
        box.right = wh_clamp(wh_an2_next_number(&items), 0, print->width);
        box.top = wh_clamp(wh_an2_next_number(&items), 0, print->height);
        box.bottom = wh_clamp(wh_an2_next_number(&items), 0, print->height);
        if (box.position >= 0 && box.position <= WHORL_POSITION_MAX && box.left < box.right &&
            box.top < box.bottom && print->box_count < WHORL_FINGERS)
            print->boxes[print->box_count++] = box;
        else
            all = false;
    }
    return all;
}

whorl_status wh_an2_read_image(const wh_an2_records *records, size_t number, whorl_input *input,
                               whorl_print *print, whorl_error *error)
{
    const wh_an2_record *record = &records->items[number];
    *print = (whorl_print){0};
    picture stated = wh_an2_is_binary(record->type) ? read_binary(record, &records->items[0], print)
                                                    : read_tagged(record, print);
    stated.keep_original = wh_input_keeps_originals(input);
    whorl_image *image;
    WH_TRY(decode(&stated,
                  wh_size_limit_within(wh_input_size_limit(input), stated.ppi.x, stated.ppi.y),
                  &image, error));
    if (stated.ppi.x != 0) {
        image->ppi_x = stated.ppi.x;
        image->ppi_y = stated.ppi.y;
        image->ppi_from_exif = false;
    }
    print->image = image;
    print->width = image->width;
    print->height = image->height;
    print->ppi_x = image->ppi_x;
    print->ppi_y = image->ppi_y;
    print->latent = record->type == WH_AN2_LATENT || wh_an2_is_latent(print->impression);

    if (stated.width > 0 && stated.height > 0 &&
        (stated.width != image->width || stated.height != image->height))
        wh_input_note(input, "record %zu says %d x %d, but its image is %d x %d", number + 1,
                      stated.width, stated.height, image->width, image->height);
    if (record->type == WH_AN2_FINGER && !read_boxes(wh_an2_field(record, WH_AN2_BOXES), print))
        wh_input_note(input, "record %zu: a finger's box in 14.021 is unusable, and passed over",
                      number + 1);
    return WHORL_OK;
}
