/* NIST's IHead, as NBIS writes it: a header of text fields, and then the pixels. */
#include "formats/an2/record.h"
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
};

static int number_at(wh_reader in, size_t place)
{
    wh_reader_seek(&in, place);
    wh_reader field = wh_read_part(&in, FIELD_SIZE);
    return wh_an2_number(wh_read_until(&field, '\0'));
}

static whorl_status read_ihead(wh_span file, whorl_input *input, whorl_error *error)
{
    wh_reader in = wh_reader_on(file.data, file.size);
    wh_reader_seek(&in, LAYOUT);
    const bool unusual = wh_read_be(&in, 4) & 0x01010101; /* '1', not '0' or nothing */
    wh_reader_seek(&in, PIXELS);
    const int width = number_at(in, WIDTH), height = number_at(in, HEIGHT);
    if (in.overrun || width <= 0 || height <= 0)
        return wh_fail(error, WHORL_ERR_DAMAGED, "the IHead header is cut short or damaged");
    if (number_at(in, COMPRESSION) > 0)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "a compressed IHead image; unpack it with NBIS's djpeglsd or dwsq14");
    if (number_at(in, DEPTH) != 8 || unusual)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "IHead is read only as 8-bit grey, row by row from the top left");
    if ((uint64_t)width * (uint64_t)height != wh_reader_left(&in))
        return wh_fail(error, WHORL_ERR_DAMAGED, "%zu bytes are not the IHead pixels of %d x %d",
                       wh_reader_left(&in), width, height);
    whorl_image *image;
    WH_TRY(wh_image_new(width, height, &image, error));
    image->ppi_x = image->ppi_y = number_at(in, DENSITY);
    const uint32_t inversion = number_at(in, WHITE) == 0 ? WH_WHITE : 0;
    for (size_t i = 0; i < wh_image_area(image); i++)
        image->pixels[i] = (uint8_t)(wh_read_be(&in, 1) ^ inversion);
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
