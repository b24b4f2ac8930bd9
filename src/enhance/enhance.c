#include "whorl/enhance.h"

#include "enhance/extractor.h"
#include "enhance/front_end.h"
#include "enhance/pictures.h"
#include "image/resample.h"

static double foreground_share(const wh_plane *mask)
{
    double sum = 0;
    for (size_t i = 0; i < wh_plane_area(mask); i++)
        sum += mask->values[i];
    return sum / (double)wh_plane_area(mask);
}

/* Only the picture comes back from the card. */
static whorl_status draw_on_card(const wh_settled *settled, whorl_image **picture,
                                 whorl_enhance_info *info, whorl_error *error)
{
    WH_TRY(wh_image_new(settled->image->width, settled->image->height, picture, error));
    wh_order order = wh_order_for(settled->image, &settled->options);
    order.picture = *picture;
    WH_TRY(wh_extractor_fill(settled->options.extractor, &order, error));
    *info = order.info;
    return WHORL_OK;
}

/* At WHORL_PPI. After a failure, too, the caller frees the picture. */
static whorl_status draw(const wh_settled *settled, whorl_image **picture, whorl_enhance_info *info,
                         whorl_error *error)
{
    const whorl_enhance_options *options = &settled->options;
    if (options->extractor && options->front_end == WHORL_FRONT_END_ADAPTIVE &&
        !options->stages.show)
        return draw_on_card(settled, picture, info, error);
    wh_ridges ridges = {0};
    whorl_status status = wh_run_front_end(settled, &ridges, error);
    if (status == WHORL_OK) {
        *info = (whorl_enhance_info){.period = ridges.typical_period,
                                     .foreground = foreground_share(&ridges.mask)};
        status = wh_ridge_picture(&ridges, picture, error);
    }
    wh_ridges_free(&ridges);
    return status;
}

whorl_status whorl_enhance(const whorl_image *image, const whorl_enhance_options *options,
                           whorl_image **enhanced, whorl_enhance_info *info, whorl_error *error)
{
    *enhanced = NULL;
    whorl_enhance_options settings = options ? *options : (whorl_enhance_options){0};
    if (settings.front_end == WHORL_FRONT_END_DEFAULT && !settings.latent)
        settings.front_end = WHORL_FRONT_END_ADAPTIVE;
    wh_settled settled;
    whorl_image *picture = NULL;
    whorl_enhance_info found;
    whorl_status status = wh_settle(image, &settings, &settled, error);
    if (status == WHORL_OK)
        status = draw(&settled, &picture, &found, error);
    if (status == WHORL_OK && settled.image == image) {
        *enhanced = picture;
        picture = NULL;
    } else if (status == WHORL_OK) {
        status = wh_image_resample(picture, image->width, image->height, enhanced, error);
    }
    whorl_image_free(picture);
    wh_settled_free(&settled);
    WH_TRY(status);

    (*enhanced)->ppi_x = image->ppi_x;
    (*enhanced)->ppi_y = image->ppi_y;
    if (info)
        *info = (whorl_enhance_info){
            .period = found.period * sqrt(image->ppi_x * image->ppi_y) / WHORL_PPI,
            .foreground = found.foreground,
        };
    return WHORL_OK;
}
