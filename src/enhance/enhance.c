#include "whorl/enhance.h"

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

static whorl_status draw_like(const whorl_image *image, const wh_ridges *ridges,
                              whorl_image **enhanced, whorl_error *error)
{
    whorl_image *picture;
    WH_TRY(wh_ridge_picture(ridges, &picture, error));
    const whorl_status status =
        wh_image_resample(picture, image->width, image->height, enhanced, error);
    whorl_image_free(picture);
    if (status == WHORL_OK) {
        (*enhanced)->ppi_x = image->ppi_x;
        (*enhanced)->ppi_y = image->ppi_y;
    }
    return status;
}

whorl_status whorl_enhance(const whorl_image *image, const whorl_enhance_options *options,
                           whorl_image **enhanced, whorl_enhance_info *info, whorl_error *error)
{
    *enhanced = NULL;
    wh_ridges ridges;
    whorl_enhance_options settings = options ? *options : (whorl_enhance_options){0};
    if (settings.front_end == WHORL_FRONT_END_DEFAULT && !settings.latent)
        settings.front_end = WHORL_FRONT_END_ADAPTIVE;
    whorl_status status = wh_find_ridges(image, &settings, &ridges, error);
    if (status == WHORL_OK)
        status = draw_like(image, &ridges, enhanced, error);
    if (status == WHORL_OK && info)
        *info = (whorl_enhance_info){
            .period = ridges.typical_period * sqrt(image->ppi_x * image->ppi_y) / WHORL_PPI,
            .foreground = foreground_share(&ridges.mask),
        };
    wh_ridges_free(&ridges);
    return status;
}
