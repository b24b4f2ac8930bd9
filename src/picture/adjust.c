/* Replaying adjustments. Each step ends in whole samples, so a history gives the same picture
 * whether it is replayed at once or in parts. */
#include "base/progress.h"
#include "picture/clahe.h"
#include "picture/periodic.h"
#include "picture/steps.h"
#include "picture/tones.h"

/* The plane becomes `kept` times itself plus `blurred` times its blur, and keeps its mean. */
static whorl_status weigh_against_blur(wh_plane *plane, int radius, float kept, float blurred,
                                       whorl_error *error)
{
    wh_plane blur;
    WH_TRY(wh_plane_copy(plane, &blur, error));
    const whorl_status status = wh_plane_blur(&blur, radius, error);
    const size_t area = wh_plane_area(plane);
    double sum = 0;
    for (size_t i = 0; i < area; i++)
        sum += plane->values[i];
    const float rest = (1 - kept - blurred) * (float)(sum / (double)area);
    for (size_t i = 0; i < area; i++)
        plane->values[i] = kept * plane->values[i] + blurred * blur.values[i] + rest;
    wh_plane_free(&blur);
    return status;
}

static whorl_status filter_plane(wh_plane *plane, const wh_step *step,
                                 const whorl_progress *progress, whorl_error *error)
{
    const int size = (int)step->numbers[0];
    const float amount = (float)step->numbers[1];
    WH_TRY(wh_progress(progress, 0, 1, error));
    switch (step->kind) {
    case WH_STEP_CONTRAST:
        return wh_clahe(plane, size, amount, progress, error);
    case WH_STEP_PATTERN:
        return wh_remove_periodic(plane, step->numbers[0], progress, error);
    case WH_STEP_FLATTEN:
        return weigh_against_blur(plane, size, 1, -1, error);
    case WH_STEP_SHARPEN:
        return weigh_against_blur(plane, size, 1 + amount, -amount, error);
    default:
        return wh_plane_blur(plane, size, error);
    }
}

static void take_plane(const whorl_picture *picture, int channel, wh_plane *plane)
{
    const whorl_raster *samples = &picture->samples;
    for (int y = 0; y < plane->height; y++) {
        const void *row = wh_raster_row(samples, y);
        for (int x = 0, at = channel; x < plane->width; x++, at += samples->channels)
            wh_plane_row(plane, y)[x] =
                wh_sample_get(row, samples->depth, (size_t)at) / (float)picture->white;
    }
}

static void put_plane(const wh_plane *plane, int channel, const whorl_raster *samples)
{
    for (int y = 0; y < plane->height; y++) {
        uint16_t *row = (uint16_t *)wh_raster_row(samples, y);
        for (int x = 0, at = channel; x < plane->width; x++, at += samples->channels)
            row[at] =
                (uint16_t)wh_nearest_level(wh_plane_row(plane, y)[x] * UINT16_MAX, UINT16_MAX);
    }
}

/* The caller frees `result` after a failure too. */
static whorl_status filter_channels(const whorl_picture *picture, const wh_step *step,
                                    const whorl_progress *progress, whorl_picture **result,
                                    whorl_error *error)
{
    const int channels = picture->samples.channels;
    wh_plane plane;
    WH_TRY(wh_picture_new(picture, channels, result, error));
    whorl_status status =
        wh_plane_new(picture->samples.width, picture->samples.height, &plane, error);
    for (int channel = 0; channel < channels && status == WHORL_OK; channel++) {
        wh_progress_part part = {progress, (uint64_t)channel, (uint64_t)channels};
        const whorl_progress within = wh_progress_of_part(&part);
        take_plane(picture, channel, &plane);
        status = filter_plane(&plane, step, &within, error);
        put_plane(&plane, channel, &(*result)->samples);
    }
    wh_plane_free(&plane);
    return status;
}

static whorl_status crop(const whorl_picture *picture, const double *numbers,
                         whorl_picture **result, whorl_error *error)
{
    const whorl_box box = {(int)numbers[0], (int)numbers[1], (int)numbers[2], (int)numbers[3]};
    whorl_picture part;
    WH_TRY(wh_error_prefix(error, wh_picture_part(picture, box, &part, error), "cannot crop"));
    return wh_picture_copy(&part, result, error);
}

static whorl_status take_step(const whorl_picture *picture, const wh_step *step,
                              const whorl_progress *progress, whorl_picture **result,
                              whorl_error *error)
{
    const double *numbers = step->numbers;
    WH_TRY(wh_progress(progress, 0, 1, error));
    switch (step->kind) {
    case WH_STEP_CROP:
        return crop(picture, numbers, result, error);
    case WH_STEP_CHANNEL:
    case WH_STEP_MIX:
        return picture->samples.channels == 1 ? wh_picture_copy(picture, result, error)
                                              : wh_mix(picture, numbers, result, error);
    case WH_STEP_LEVELS:
        return wh_set_levels(picture, (wh_levels){numbers[0] / 100, numbers[1] / 100, numbers[2]},
                             result, error);
    case WH_STEP_STRETCH:
        return wh_stretch(picture, numbers[0] / 100, result, error);
    case WH_STEP_INVERT:
        return wh_set_levels(picture, (wh_levels){1, 0, 1}, result, error);
    default:
        return filter_channels(picture, step, progress, result, error);
    }
}

whorl_status whorl_picture_adjust(const whorl_picture *picture, const char *adjustments,
                                  const whorl_progress *progress, whorl_picture **adjusted,
                                  whorl_error *error)
{
    *adjusted = NULL;
    wh_steps steps;
    WH_TRY(wh_steps_read(adjustments, &steps, error));
    whorl_status status = steps.count ? WHORL_OK : wh_picture_copy(picture, adjusted, error);
    for (size_t i = 0; i < steps.count && status == WHORL_OK; i++) {
        wh_progress_part part = {progress, i, steps.count};
        const whorl_progress within = wh_progress_of_part(&part);
        whorl_picture *next = NULL;
        status = take_step(i ? *adjusted : picture, &steps.items[i], &within, &next, error);
        whorl_picture_free(*adjusted);
        *adjusted = next;
    }
    if (status != WHORL_OK) {
        whorl_picture_free(*adjusted);
        *adjusted = NULL;
    }
    return status;
}
