#include "enhance/front_end.h"

#include "base/cpu.h"
#include "enhance/adaptive.h"
#include "enhance/learned.h"
#include "image/resample.h"

enum {
    MIN_SIDE = 64 /* pixels at WHORL_PPI: about seven ridges */
};

static const double MEGAPIXEL = 1e6;

static whorl_status settle_options(whorl_enhance_options *options, whorl_error *error)
{
    if (options->step < 0 || options->step > WHORL_MAX_STEP)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a step of %d is outside 1 to %d", options->step,
                       WHORL_MAX_STEP);
    if ((unsigned)options->front_end > WHORL_FRONT_END_LEARNED)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no front end number %d",
                       (int)options->front_end);
    if (options->front_end == WHORL_FRONT_END_DEFAULT)
        options->front_end = options->step ? WHORL_FRONT_END_ADAPTIVE : WHORL_FRONT_END_LEARNED;
    if (options->front_end == WHORL_FRONT_END_LEARNED && options->step)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "only the adaptive front end takes a step");
    options->threads = wh_thread_count(options->threads);
    return WHORL_OK;
}

/* Leaves `resampled` alone if the image is at WHORL_PPI already. */
static whorl_status settle_size(const whorl_image *image, whorl_image **resampled,
                                whorl_error *error)
{
    const int width = (int)lround(image->width * WHORL_PPI / image->ppi_x);
    const int height = (int)lround(image->height * WHORL_PPI / image->ppi_y);
    if (width < MIN_SIDE || height < MIN_SIDE)
        return wh_fail(error, WHORL_ERR_POOR,
                       "the image is too small: %d x %d at %g ppi, where a print needs %.0f x %.0f",
                       image->width, image->height, image->ppi_x,
                       ceil(MIN_SIDE * image->ppi_x / WHORL_PPI),
                       ceil(MIN_SIDE * image->ppi_y / WHORL_PPI));
    if ((double)width * height > WHORL_MAX_MEGAPIXELS * MEGAPIXEL)
        return wh_fail(error, WHORL_ERR_LIMIT,
                       "the image is too large: %d x %d at %g ppi is past the limit of %d "
                       "megapixels at %d ppi; check its resolution, or give a region",
                       image->width, image->height, image->ppi_x, WHORL_MAX_MEGAPIXELS, WHORL_PPI);
    if (width == image->width && height == image->height)
        return WHORL_OK;
    return wh_image_resample(image, width, height, resampled, error);
}

static whorl_status check_not_blank(const whorl_image *image, whorl_error *error)
{
    for (size_t i = 1; i < wh_image_area(image); i++)
        if (image->pixels[i] != image->pixels[0])
            return WHORL_OK;
    return wh_fail(error, WHORL_ERR_POOR, "no ridges: the image is blank");
}

static whorl_status run_front_end(const whorl_image *image, const whorl_enhance_options *options,
                                  wh_ridges *ridges, whorl_error *error)
{
    WH_TRY(check_not_blank(image, error));
    if (options->front_end == WHORL_FRONT_END_LEARNED)
        return wh_learned_ridges(image, options, ridges, error);
    return wh_adaptive_ridges(image, options, ridges, error);
}

whorl_status wh_find_ridges(const whorl_image *image, const whorl_enhance_options *options,
                            wh_ridges *ridges, whorl_error *error)
{
    *ridges = (wh_ridges){0};
    whorl_enhance_options settled = *options;
    whorl_image *resampled = NULL;
    WH_TRY(settle_options(&settled, error));
    WH_TRY(settle_size(image, &resampled, error));
    const whorl_status status =
        run_front_end(resampled ? resampled : image, &settled, ridges, error);
    whorl_image_free(resampled);
    return status;
}
