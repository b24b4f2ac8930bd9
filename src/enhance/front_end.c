#include "enhance/front_end.h"

#include "base/cpu.h"
#include "base/numeric.h"
#include "enhance/adaptive/adaptive.h"
#include "enhance/extractor.h"
#include "enhance/learned/learned.h"
#include "gpu/device.h"
#include "image/resample.h"

enum {
    /* In pixels at WHORL_PPI. Small sensors are often narrow strips. */
    MIN_SQUARE = 64, /* the side of the least area: about seven ridges */
    MIN_SIDE = 24,
};

static whorl_status prepare_options(whorl_enhance_options *options, whorl_error *error)
{
    if (options->step < 0 || options->step > WHORL_MAX_STEP)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a step of %d is outside 1 to %d", options->step,
                       WHORL_MAX_STEP);
    if ((unsigned)options->front_end > WHORL_FRONT_END_LEARNED)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no front end number %d",
                       (int)options->front_end);
    options->front_end = wh_chosen_front_end(options->front_end, options->step);
    if (options->front_end == WHORL_FRONT_END_LEARNED && options->step)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "only the adaptive front end takes a step");
    options->threads = wh_thread_count(options->threads);
    return WHORL_OK;
}

/* Leaves `resampled` alone if the image is at WHORL_PPI already. */
static whorl_status prepare_size(const whorl_image *image, whorl_image **resampled,
                                 whorl_error *error)
{
    /* whorl_image_fit can leave the range, and a template could not store the result. */
    WH_TRY(wh_check_ppi(image->ppi_x, error));
    WH_TRY(wh_check_ppi(image->ppi_y, error));
    const int width = (int)lround(image->width * WHORL_PPI / image->ppi_x);
    const int height = (int)lround(image->height * WHORL_PPI / image->ppi_y);
    if (wh_min(width, height) < MIN_SIDE || (int64_t)width * height / MIN_SQUARE < MIN_SQUARE)
        return wh_fail(
            error, WHORL_ERR_POOR,
            "the image is too small: %d x %d at %g ppi, where a print needs the area of "
            "%.0f x %.0f, and %.0f on its shorter side",
            image->width, image->height, image->ppi_x, ceil(MIN_SQUARE * image->ppi_x / WHORL_PPI),
            ceil(MIN_SQUARE * image->ppi_y / WHORL_PPI), ceil(MIN_SIDE * image->ppi_x / WHORL_PPI));
    WH_TRY(wh_check_extractable(image->width, image->height, image->ppi_x, image->ppi_y, error));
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

static whorl_status prepare_device(wh_prepared_input *prepared, whorl_error *error)
{
    whorl_enhance_options *options = &prepared->options;
    if (options->device == WHORL_DEVICE_CUDA) {
        if (!options->extractor) {
            WH_TRY(whorl_extractor_create(&prepared->own_extractor, error));
            options->extractor = prepared->own_extractor;
        }
        return wh_extractor_check(options->extractor, error);
    }
    const bool may_choose =
        options->device == WHORL_DEVICE_AUTO && options->front_end == WHORL_FRONT_END_LEARNED;
    if (!may_choose ||
        (options->extractor && wh_extractor_check(options->extractor, NULL) != WHORL_OK))
        options->extractor = NULL;
    return wh_device_check_cuda(options->device, error);
}

whorl_status wh_prepare_input(const whorl_image *image, const whorl_enhance_options *options,
                              wh_prepared_input *prepared, whorl_error *error)
{
    *prepared = (wh_prepared_input){.image = image, .options = *options};
    WH_TRY(prepare_options(&prepared->options, error));
    WH_TRY(prepare_size(image, &prepared->own_image, error));
    if (prepared->own_image)
        prepared->image = prepared->own_image;
    WH_TRY(check_not_blank(prepared->image, error));
    return prepare_device(prepared, error);
}

void wh_prepared_input_free(wh_prepared_input *prepared)
{
    whorl_image_free(prepared->own_image);
    whorl_extractor_free(prepared->own_extractor);
}

whorl_status wh_run_front_end(const wh_prepared_input *prepared, wh_ridges *ridges,
                              whorl_error *error)
{
    if (prepared->options.front_end == WHORL_FRONT_END_LEARNED)
        return wh_learned_ridges(prepared->image, &prepared->options, ridges, error);
    return wh_adaptive_ridges(prepared->image, &prepared->options, ridges, error);
}
