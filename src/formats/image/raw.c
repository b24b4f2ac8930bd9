/* Bare 8-bit grey pixels, row by row from the top left, whose size the caller gives. */
#include "formats/input.h"

static whorl_status read_raw(wh_span file, whorl_input *input, whorl_error *error)
{
    const whorl_read_options *options = wh_input_options(input);
    if (options->width <= 0 || options->height <= 0)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "raw pixels need a width and a height");
    whorl_image *image;
    WH_TRY(wh_image_new(options->width, options->height, &image, error));
    whorl_status status = WHORL_OK;
    if (file.size == wh_image_area(image))
        memcpy(image->pixels, file.data, file.size);
    else
        status = wh_fail(error, WHORL_ERR_DAMAGED,
                         "%d x %d raw pixels of 8 bits take %zu bytes, but the file has %zu",
                         image->width, image->height, wh_image_area(image), file.size);
    image->ppi_x = image->ppi_y = 0;
    return wh_input_add_image(input, image, status, error);
}

const wh_format wh_format_raw = {
    .name = "raw",
    .read = read_raw,
};
