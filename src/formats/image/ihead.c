/* NIST's IHead, as NBIS writes it: a header of text fields, and then the pixels. */
#include "formats/an2/record.h"
#include "formats/image/bilevel.h"
#include "image/grey.h"

/* Where the fields lie in the file. */
enum {
    WIDTH = 114,
    HEIGHT = 122,
    DEPTH = 130,
    DENSITY = 138,
    COMPRESSION = 146,
    WHITE = 188,
    LAYOUT = 196, /* four flags: signed, by columns, from the bottom, from the right */
    PIXELS = 296,

    FIELD_SIZE = 8,

    /* Compressions. */
    GROUP_4 = 2,
    EARLY_WSQ = 7,
};

static int number_at(wh_reader in, size_t place)
{
    wh_reader_seek(&in, place);
    wh_reader field = wh_read_part(&in, FIELD_SIZE);
    return wh_an2_number(wh_read_until(&field, '\0'));
}

static whorl_status read_grey(wh_reader data, int width, int height, whorl_image **image,
                              whorl_error *error)
{
    if ((uint64_t)width * (uint64_t)height != data.size)
        return wh_fail(error, WHORL_ERR_DAMAGED, "%zu bytes are not the IHead pixels of %d x %d",
                       data.size, width, height);
    WH_TRY(wh_image_new(width, height, image, error));
    wh_read_into(&data, (*image)->pixels, data.size);
    return WHORL_OK;
}

static whorl_status read_pixels(wh_reader header, wh_reader data, wh_size_limit limit,
                                whorl_image **image, whorl_error *error)
{
    const int width = number_at(header, WIDTH), height = number_at(header, HEIGHT);
    const int depth = number_at(header, DEPTH), compression = number_at(header, COMPRESSION);
    if (header.overrun || width <= 0 || height <= 0)
        return wh_fail(error, WHORL_ERR_DAMAGED, "the IHead header is cut short or damaged");
    wh_reader_seek(&header, LAYOUT);
    const bool unusual = wh_read_be(&header, 4) & 0x01010101; /* '1', not '0' or nothing */
    if ((depth != 1 && depth != 8) || unusual)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "IHead is read only with 1 or 8 bits, row by row from the top left");
    if (depth == 1 && (compression <= 0 || compression == GROUP_4))
        return wh_bilevel_decode(data, width, height, compression > 0, limit, image, error);
    if (compression <= 0)
        return read_grey(data, width, height, image, error);
    /* The JPEG and WSQ of NIST's early databases are older than the standards, and unlike them. */
    const whorl_status status =
        compression == EARLY_WSQ
            ? WHORL_ERR_FORMAT
            : wh_read_embedded((wh_span){data.data, data.size}, 0, 0, limit, image, error);
    if (status == WHORL_ERR_FORMAT)
        return wh_fail(error, status,
                       "a compressed IHead image of NIST's own kind; unpack it with NBIS's %s",
                       compression == EARLY_WSQ ? "dwsq14" : "djpeglsd");
    return status;
}

static whorl_status read_ihead(wh_span file, whorl_input *input, whorl_error *error)
{
    wh_reader in = wh_reader_on(file.data, file.size);
    const wh_reader header = wh_read_part(&in, PIXELS);
    const int ppi = number_at(header, DENSITY);
    whorl_image *image;
    WH_TRY(read_pixels(header, wh_read_part(&in, wh_reader_left(&in)),
                       wh_size_limit_within(wh_input_size_limit(input), ppi, ppi), &image, error));
    image->ppi_x = image->ppi_y = ppi;
    const int white = number_at(header, WHITE);
    const bool inverted = number_at(header, DEPTH) == 1 ? white > 0 : white == 0;
    for (size_t i = 0; inverted && i < wh_image_area(image); i++)
        image->pixels[i] ^= WH_WHITE;
    return wh_input_add_image(input, image, WHORL_OK, error);
}

/* It starts with the length of its header. */
static bool is_ihead(wh_span file)
{
    return WH_STARTS_WITH(file, "288\0");
}

const wh_format wh_format_ihead = {
    .name = "ihead",
    .recognises = is_ihead,
    .read = read_ihead,
};
