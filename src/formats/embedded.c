/* Reads the image in a stream that lies inside another file, or was made of one. */
#include "formats/input_state.h"

static whorl_status read_first_image(whorl_input empty, wh_span stream, whorl_image **image,
                                     whorl_error *error)
{
    *image = NULL;
    whorl_input *input;
    WH_TRY(wh_read_into(empty, stream, &input, error));
    *image = (whorl_image *)input->prints[0].image;
    if (input->prints[0].ppi_assumed)
        (*image)->ppi_x = (*image)->ppi_y = 0;
    input->prints[0].image = NULL;
    whorl_input_free(input);
    return WHORL_OK;
}

static whorl_status read_embedded(whorl_input empty, wh_span stream, int width, int height,
                                  whorl_image **image, whorl_error *error)
{
    *image = NULL;
    const wh_format *format;
    if (wh_format_for(stream, NULL, &format, NULL) != WHORL_OK || !format->embeddable)
        return wh_fail(error, WHORL_ERR_FORMAT, "its image is in no format that Whorl reads");
    empty.as_stored = true;
    WH_TRY(read_first_image(empty, stream, image, error));
    if (width == height || (*image)->width != height || (*image)->height != width)
        return WHORL_OK;
    whorl_image_free(*image);
    empty.as_stored = false;
    return read_first_image(empty, stream, image, error);
}

whorl_status wh_read_embedded(wh_span stream, int width, int height, wh_size_limit limit,
                              whorl_image **image, whorl_error *error)
{
    return read_embedded((whorl_input){.limit = limit}, stream, width, height, image, error);
}

whorl_status wh_read_embedded_original(wh_span stream, int width, int height, whorl_image **image,
                                       whorl_error *error)
{
    return read_embedded((whorl_input){.keeps_originals = true}, stream, width, height, image,
                         error);
}

whorl_status wh_read_converted(const whorl_input *input, wh_span stream, whorl_image **image,
                               whorl_error *error)
{
    *image = NULL;
    const wh_format *format = wh_format_recognising(stream);
    if (!format || !format->embeddable)
        return wh_fail(error, WHORL_ERR_DAMAGED, "no image could be drawn from it");
    const whorl_input empty = {.as_stored = true, .keeps_originals = input->keeps_originals};
    return read_first_image(empty, stream, image, error);
}
