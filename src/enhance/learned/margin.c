#include "enhance/learned/margin.h"

#include <string.h>

#include "image/image.h"

enum {
    SMALL_SIDE = 320,
    MARGIN = 32,
};

static whorl_status add_margin(const whorl_image *image, whorl_image **larger, whorl_error *error)
{
    WH_TRY(wh_image_new(image->width + 2 * MARGIN, image->height + 2 * MARGIN, larger, error));
    double sum = 0;
    for (size_t i = 0; i < wh_image_area(image); i++)
        sum += image->pixels[i];
    memset((*larger)->pixels, (int)(sum / (double)wh_image_area(image)), wh_image_area(*larger));
    for (int y = 0; y < image->height; y++)
        memcpy((*larger)->pixels + (y + MARGIN) * (*larger)->width + MARGIN,
               image->pixels + y * image->width, (size_t)image->width);
    return WHORL_OK;
}

static void drop_margin(wh_plane *plane, int step)
{
    const int margin = MARGIN / step;
    const wh_plane whole = *plane;
    plane->width -= 2 * margin;
    plane->height -= 2 * margin;
    for (int y = 0; y < plane->height; y++)
        memmove(wh_plane_row(plane, y), wh_plane_row(&whole, y + margin) + margin,
                (size_t)plane->width * sizeof(float));
}

whorl_status wh_infer_with_margin(wh_ridge_net_pass *infer, const wh_network *network,
                                  const whorl_image *image, const whorl_enhance_options *options,
                                  wh_ridge_net_output *output, whorl_error *error)
{
    if (image->width > SMALL_SIDE && image->height > SMALL_SIDE)
        return infer(network, image, options, output, error);
    *output = (wh_ridge_net_output){0};
    whorl_image *larger;
    WH_TRY(add_margin(image, &larger, error));
    const whorl_status status = infer(network, larger, options, output, error);
    whorl_image_free(larger);
    WH_TRY(status);
    for (int i = 0; i < WH_RIDGE_PLANES; i++)
        drop_margin(&output->planes[i], wh_ridge_plane_step(i));
    return WHORL_OK;
}
