#include "picture/picture.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "formats/input.h"
#include "image/bit_depth.h"
#include "image/original.h"

static unsigned white_of(const whorl_raster *samples)
{
    unsigned highest = 0;
    for (int y = 0; samples->depth == WHORL_DEPTH_16 && y < samples->height; y++) {
        const uint16_t *row = (const uint16_t *)wh_raster_row(samples, y);
        for (size_t at = 0; at < wh_row_samples(samples); at++)
            highest |= row[at];
    }
    return wh_white_above(highest);
}

whorl_picture wh_picture_of(const whorl_raster *samples, const whorl_print *print)
{
    return (whorl_picture){.info = {.width = samples->width,
                                    .height = samples->height,
                                    .area = {0, 0, samples->width, samples->height},
                                    .ppi_x = print->ppi_x,
                                    .ppi_y = print->ppi_y,
                                    .ppi_origin = print->ppi_origin,
                                    .prints = 1},
                           .samples = *samples,
                           .white = white_of(samples)};
}

static whorl_status create(const whorl_picture *model, whorl_picture **picture, whorl_error *error)
{
    whorl_picture made = *model;
    *picture = NULL;
    WH_TRY(whorl_raster_create(&model->samples, model->samples.depth, &made.samples, error));
    *picture = malloc(sizeof made);
    if (!*picture) {
        whorl_raster_free(&made.samples);
        return wh_fail_memory(error);
    }
    **picture = made;
    return WHORL_OK;
}

whorl_status wh_picture_new(const whorl_picture *model, int channels, whorl_picture **picture,
                            whorl_error *error)
{
    whorl_picture shape = *model;
    shape.samples.channels = channels;
    shape.samples.depth = WHORL_DEPTH_16;
    shape.white = UINT16_MAX;
    return create(&shape, picture, error);
}

whorl_status wh_picture_copy(const whorl_picture *picture, whorl_picture **copy, whorl_error *error)
{
    WH_TRY(create(picture, copy, error));
    for (int y = 0; y < picture->samples.height; y++)
        memcpy(wh_raster_row(&(*copy)->samples, y), wh_raster_row(&picture->samples, y),
               wh_row_bytes(&picture->samples));
    return WHORL_OK;
}

whorl_status wh_picture_part(const whorl_picture *picture, whorl_box box, whorl_picture *part,
                             whorl_error *error)
{
    const whorl_box area = picture->info.area;
    const int left = wh_max(box.x, area.x), top = wh_max(box.y, area.y);
    const double right = fmin((double)box.x + box.width, area.x + area.width);
    const double bottom = fmin((double)box.y + box.height, area.y + area.height);
    if (right <= left || bottom <= top)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "the box %d,%d,%d,%d lies off the picture, which is %d,%d,%d,%d", box.x,
                       box.y, box.width, box.height, area.x, area.y, area.width, area.height);
    *part = *picture;
    part->info.area = (whorl_box){left, top, (int)right - left, (int)bottom - top};
    whorl_raster *samples = &part->samples;
    samples->width = left - area.x;
    samples->samples = wh_raster_row(samples, top - area.y) + wh_row_bytes(samples);
    samples->width = part->info.area.width;
    samples->height = part->info.area.height;
    return WHORL_OK;
}

static whorl_status take_print(const whorl_input *input, size_t number, whorl_picture **picture,
                               whorl_error *error)
{
    const size_t count = whorl_input_count(input);
    if (number > count || (number == 0 && count > 1))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "choose a print from 1 to %zu", count);
    const whorl_print *print = whorl_input_print(input, number ? number - 1 : 0);
    if (!print->image)
        return wh_fail(error, WHORL_ERR_FORMAT, "holds minutiae, not an image");
    const whorl_raster samples = wh_image_samples(print->image);
    whorl_picture whole = wh_picture_of(&samples, print);
    whole.info.prints = count;
    return wh_picture_copy(&whole, picture, error);
}

whorl_status whorl_picture_decode(const void *data, size_t size, const whorl_read_options *options,
                                  size_t print, whorl_picture **picture, whorl_error *error)
{
    *picture = NULL;
    whorl_input *input;
    WH_TRY(wh_read_originals((wh_span){data, size}, options, &input, error));
    const whorl_status status = take_print(input, print, picture, error);
    whorl_input_free(input);
    return status;
}

void whorl_picture_free(whorl_picture *picture)
{
    if (picture)
        whorl_raster_free(&picture->samples);
    free(picture);
}

whorl_picture_info whorl_picture_describe(const whorl_picture *picture)
{
    whorl_picture_info info = picture->info;
    info.channels = picture->samples.channels;
    info.bits = 8 * (int)wh_sample_size(picture->samples.depth);
    info.scale_known = info.ppi_origin == WHORL_PPI_STATED || info.ppi_origin == WHORL_PPI_GIVEN;
    info.bytes = picture->samples.stride * (size_t)picture->samples.height;
    return info;
}
