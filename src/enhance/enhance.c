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

/* Only the picture comes back from the GPU. */
static whorl_status draw_on_gpu(const wh_prepared_input *prepared, whorl_image **picture,
                                whorl_enhance_info *info, whorl_error *error)
{
    WH_TRY(wh_image_new(prepared->image->width, prepared->image->height, picture, error));
    wh_enhance_job job = wh_enhance_job_for(prepared->image, &prepared->options);
    job.picture = *picture;
    WH_TRY(wh_extractor_submit(prepared->options.extractor, &job, error));
    *info = job.info;
    return WHORL_OK;
}

/* At WHORL_PPI. After a failure, too, the caller frees the picture. */
static whorl_status draw(const wh_prepared_input *prepared, whorl_image **picture,
                         whorl_enhance_info *info, whorl_error *error)
{
    const whorl_enhance_options *options = &prepared->options;
    if (options->extractor && options->front_end == WHORL_FRONT_END_ADAPTIVE &&
        !options->stages.show)
        return draw_on_gpu(prepared, picture, info, error);
    wh_ridges ridges = {0};
    whorl_status status = wh_run_front_end(prepared, &ridges, error);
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
    wh_prepared_input prepared;
    whorl_image *picture = NULL;
    whorl_enhance_info found;
    whorl_status status = wh_prepare_input(image, &settings, &prepared, error);
    if (status == WHORL_OK)
        status = draw(&prepared, &picture, &found, error);
    if (status == WHORL_OK && prepared.image == image) {
        *enhanced = picture;
        picture = NULL;
    } else if (status == WHORL_OK) {
        status = wh_image_resample(picture, image->width, image->height, enhanced, error);
    }
    whorl_image_free(picture);
    wh_prepared_input_free(&prepared);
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
