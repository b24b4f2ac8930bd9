/* Finger image records: ISO/IEC 19794-4 of 2005 and 2011, and ANSI INCITS 381. */
#include "base/reader.h"
#include "formats/partial_read.h"
#include "formats/resolution.h"
#include "image/bit_depth.h"
#include "image/original.h"

enum {
    LENGTH_AT = 8,
    HEADER_2005 = 32,
    HEADER_381 = 36,    /* the same with a product's number */
    SHARED_FIELDS = 13, /* from the scale unit to the end of either */
    IMAGE_HEADER_2005 = 14,
    TIME_AND_DEVICE = 14,
    QUALITY_ENTRY = 5,
    CERTIFICATION_ENTRY = 3,
    MAX_DEPTH = 16,
    CONTACTLESS_2005 = 9,
    CONTACTLESS = 24,
};

enum compression {
    UNPACKED,
    BIT_PACKED, /* the later codes name formats that their content gives away */
};

typedef struct finger_view {
    uint32_t position, impression;
    uint32_t unit, density_x, density_y;
    uint32_t depth, compression, width, height;
    wh_reader data;
} finger_view;

static whorl_status fail_damaged(const char *cause, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED, "damaged finger image record: %s", cause);
}

static void unpack(wh_reader in, uint32_t stored_bits, uint32_t depth, whorl_image *image)
{
    const uint32_t white = (1U << depth) - 1;
    uint32_t window = 0;
    uint32_t count = 0;
    for (size_t at = 0; at < wh_image_area(image); at++) {
        for (; count < stored_bits; count += 8)
            window = window << 8 | wh_read_be(&in, 1);
        count -= stored_bits;
        const uint32_t sample = window >> count & ((1U << stored_bits) - 1);
        if (image->original.samples)
            wh_image_put_scaled(image, at, sample, white);
        else
            image->pixels[at] =
                (uint8_t)(sample < white ? (sample * WH_WHITE + white / 2) / white : WH_WHITE);
    }
}

static double unit_of(const finger_view *view)
{
    static const double units[] = {WH_NO_UNIT, WH_INCH, WH_CENTIMETRE};
    return view->unit < sizeof units / sizeof *units ? units[view->unit] : WH_NO_UNIT;
}

static whorl_status decode(const finger_view *view, wh_size_limit limit, whorl_image **image,
                           whorl_error *error)
{
    if (view->data.overrun)
        return fail_damaged("an image is longer than the room given to it", error);
    const wh_span data = {view->data.data, view->data.size};
    if (view->compression > BIT_PACKED)
        return wh_read_embedded(data, (int)view->width, (int)view->height, limit, image, error);
    if (view->depth < 1 || view->depth > MAX_DEPTH)
        return fail_damaged("the depth is not 1 to 16 bits", error);
    WH_TRY(wh_image_new(view->width, view->height, image, error));
    (*image)->ppi_x = (*image)->ppi_y = 0;
    WH_TRY(wh_size_limit_check(limit, *image, error));
    const uint32_t bits = view->compression == BIT_PACKED ? view->depth : (view->depth + 7) / 8 * 8;
    if (data.size != (wh_image_area(*image) * bits + 7) / 8)
        return fail_damaged("the pixels do not fit the stated size", error);
    WH_TRY(wh_image_keep(*image, false, view->depth > 8 ? WHORL_DEPTH_16 : WHORL_DEPTH_8, error));
    unpack(view->data, bits, view->depth, *image);
    return wh_image_reduce_depth(*image, false, error);
}

/* The record's resolution counts before that of the stream inside it. */
static whorl_print print_of(const finger_view *view, whorl_image *image)
{
    const double unit = unit_of(view);
    if (unit != WH_NO_UNIT && wh_ppi_believable(view->density_x / unit))
        wh_state_resolution(image, view->density_x, view->density_y, unit);
    return (whorl_print){
        .image = image,
        .width = image->width,
        .height = image->height,
        .ppi_x = image->ppi_x,
        .ppi_y = image->ppi_y,
        .position = view->position <= WHORL_POSITION_MAX ? (int)view->position : 0,
        .impression = view->impression < WHORL_IMPRESSION_UNKNOWN ? (int)view->impression
                                                                  : WHORL_IMPRESSION_UNKNOWN,
    };
}

static whorl_status add_view(const finger_view *view, wh_partial_read *parts, whorl_error *error)
{
    whorl_image *image = NULL;
    whorl_error cause;
    const wh_size_limit limit = wh_size_limit_within(wh_input_size_limit(parts->input),
                                                     wh_ppi_meant(view->density_x, unit_of(view)),
                                                     wh_ppi_meant(view->density_y, unit_of(view)));
    const whorl_status status = decode(view, limit, &image, &cause);
    if (status == WHORL_OK)
        WH_TRY(wh_input_add(parts->input, print_of(view, image), error));
    else
        whorl_image_free(image);
    return wh_partial_read_count(parts, status, &cause, error);
}

static void read_sampling(wh_reader *in, finger_view *view)
{
    view->unit = wh_read_be(in, 1);
    wh_read_bytes(in, 4); /* the scanner's resolution, which the image need not have kept */
    view->density_x = wh_read_be(in, 2);
    view->density_y = wh_read_be(in, 2);
    view->depth = wh_read_be(in, 1);
    view->compression = wh_read_be(in, 1);
}

static void read_impression_and_size(wh_reader *in, finger_view *view)
{
    view->impression = wh_read_be(in, 1);
    view->width = wh_read_be(in, 2);
    view->height = wh_read_be(in, 2);
}

/* What follows a length that counts itself. */
static wh_reader next_view(wh_reader *in)
{
    return wh_read_part(in, (size_t)wh_read_be(in, 4) - 4);
}

static bool views_fill(wh_reader in, size_t header_size)
{
    wh_reader_seek(&in, header_size);
    while (wh_reader_left(&in))
        if (next_view(&in).size < IMAGE_HEADER_2005 - 4)
            return false;
    return !in.overrun;
}

/* ISO and ANSI share a version number, so only the lengths tell them apart. */
static whorl_status read_2005(wh_reader in, wh_partial_read *parts, whorl_error *error)
{
    const size_t header_size = views_fill(in, HEADER_2005) ? HEADER_2005 : HEADER_381;
    if (!views_fill(in, header_size))
        return fail_damaged("its lengths do not add up", error);
    finger_view view = {0};
    wh_reader_seek(&in, header_size - SHARED_FIELDS);
    read_sampling(&in, &view);
    wh_reader_seek(&in, header_size);
    while (wh_reader_left(&in)) {
        wh_reader body = next_view(&in);
        view.position = wh_read_be(&body, 1);
        wh_read_bytes(&body, 3); /* count of views, number and quality */
        read_impression_and_size(&body, &view);
        if (view.impression == CONTACTLESS_2005)
            view.impression = CONTACTLESS;
        wh_read_bytes(&body, 1);
        view.data = wh_read_part(&body, wh_reader_left(&body));
        WH_TRY(add_view(&view, parts, error));
    }
    return WHORL_OK;
}

static whorl_status read_2011(wh_reader in, wh_partial_read *parts, whorl_error *error)
{
    wh_reader_seek(&in, LENGTH_AT + 4);
    const uint32_t count = wh_read_be(&in, 2);
    const bool certified = wh_read_be(&in, 1);
    wh_read_bytes(&in, 1); /* distinct fingers */
    for (uint32_t i = 0; i < count; i++) {
        wh_reader body = next_view(&in);
        if (in.overrun)
            return fail_damaged("its lengths do not add up", error);
        wh_read_bytes(&body, TIME_AND_DEVICE);
        wh_read_bytes(&body, (size_t)wh_read_be(&body, 1) * QUALITY_ENTRY);
        if (certified)
            wh_read_bytes(&body, (size_t)wh_read_be(&body, 1) * CERTIFICATION_ENTRY);
        finger_view view = {.position = wh_read_be(&body, 1)};
        wh_read_bytes(&body, 1); /* the view's number */
        read_sampling(&body, &view);
        read_impression_and_size(&body, &view);
        view.data = wh_read_part(&body, wh_read_be(&body, 4));
        view.data.overrun = body.overrun;
        WH_TRY(add_view(&view, parts, error));
        if (wh_reader_left(&body))
            wh_input_note(parts->input, "the extended data of image %u is passed over", i + 1);
    }
    return WHORL_OK;
}

static whorl_status read_fir(wh_span file, whorl_input *input, whorl_error *error)
{
    const bool of_2005 = WH_STARTS_WITH(file, "FIR\0"
                                              "010");
    wh_reader in = wh_reader_on(file.data, file.size);
    wh_reader_seek(&in, LENGTH_AT);
    const bool past_4_gb = of_2005 && wh_read_be(&in, 2);
    const size_t length = wh_read_be(&in, 4);
    if (!in.overrun && !of_2005 &&
        !WH_STARTS_WITH(file, "FIR\0"
                              "020"))
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "only finger image records of versions 010 and 020 are supported");
    if (in.overrun || past_4_gb || length > file.size)
        return fail_damaged("the file is cut short", error);
    if (length < file.size)
        wh_input_note(input, "%zu bytes after the record are passed over", file.size - length);
    wh_partial_read parts = {.input = input, .noun = "image"};
    WH_TRY((of_2005 ? read_2005 : read_2011)(wh_reader_on(file.data, length), &parts, error));
    return wh_partial_read_finish(&parts, error);
}

static bool is_fir(wh_span file)
{
    return WH_STARTS_WITH(file, "FIR\0");
}

const wh_format wh_format_fir = {
    .name = "fir",
    .recognises = is_fir,
    .read = read_fir,
};
