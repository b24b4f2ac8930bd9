/* A picture as a screen shows it. */
#include <stdlib.h>

#include "base/numeric.h"
#include "picture/picture.h"

/* The share of pixel `at` that lies between two places on its line. */
static float share_of(int at, double from, double to)
{
    return (float)(fmin(at + 1, to) - fmax(at, from));
}

static void add_row(const whorl_raster *samples, int y, float weight, float *sums)
{
    const void *row = wh_raster_row(samples, y);
    const size_t count = wh_row_samples(samples);
    if (samples->depth == WHORL_DEPTH_8)
        for (size_t at = 0; at < count; at++)
            sums[at] += weight * (float)((const uint8_t *)row)[at];
    else
        for (size_t at = 0; at < count; at++)
            sums[at] += weight * (float)((const uint16_t *)row)[at];
}

static void shrink_row(const float *sums, int width, float gain, const whorl_raster *view, int y)
{
    const double step = (double)width / view->width;
    const int channels = view->channels;
    uint8_t *sample = wh_raster_row(view, y);
    for (int x = 0; x < view->width; x++) {
        const double from = x * step, to = from + step;
        float pixel[WHORL_MAX_CHANNELS] = {0};
        for (int at = (int)from; at < to && at < width; at++) {
            const float share = share_of(at, from, to);
            for (int i = 0; i < channels; i++)
                pixel[i] += share * sums[at * channels + i];
        }
        for (int i = 0; i < channels; i++)
            *sample++ = (uint8_t)wh_nearest_level(pixel[i] * gain / (float)step, UINT8_MAX);
    }
}

/* Each pixel is the mean of what it covers, so that ridges too fine to show turn grey. */
static whorl_status shrink(const whorl_picture *picture, const whorl_raster *view,
                           whorl_error *error)
{
    const whorl_raster *samples = &picture->samples;
    float *sums = malloc(wh_row_samples(samples) * sizeof *sums);
    if (!sums)
        return wh_fail_memory(error);
    const double step = (double)samples->height / view->height;
    for (int y = 0; y < view->height; y++) {
        const double from = y * step, to = from + step;
        memset(sums, 0, wh_row_samples(samples) * sizeof *sums);
        for (int at = (int)from; at < to && at < samples->height; at++)
            add_row(samples, at, share_of(at, from, to), sums);
        shrink_row(sums, samples->width, (float)(UINT8_MAX / step / picture->white), view, y);
    }
    free(sums);
    return WHORL_OK;
}

whorl_status whorl_picture_view(const whorl_picture *picture, whorl_box box, int side,
                                whorl_raster *view, whorl_error *error)
{
    *view = (whorl_raster){0};
    whorl_picture part = *picture;
    if (box.x || box.y || box.width || box.height)
        WH_TRY(wh_picture_part(picture, box, &part, error));
    const whorl_box area = part.info.area;
    const double scale = side > 0 ? fmin((double)side / wh_max(area.width, area.height), 1) : 1;
    const whorl_raster shape = {.width = wh_max((int)lround(area.width * scale), 1),
                                .height = wh_max((int)lround(area.height * scale), 1),
                                .channels = part.samples.channels};
    WH_TRY(whorl_raster_create(&shape, WHORL_DEPTH_8, view, error));
    const whorl_status status = shrink(&part, view, error);
    if (status != WHORL_OK)
        whorl_raster_free(view);
    return status;
}

void whorl_picture_histogram(const whorl_picture *picture, whorl_histogram *histogram)
{
    const whorl_raster *samples = &picture->samples;
    const float to_bin = WHORL_HISTOGRAM_BINS / ((float)picture->white + 1);
    *histogram = (whorl_histogram){0};
    for (int y = 0; y < samples->height; y++) {
        const void *row = wh_raster_row(samples, y);
        for (size_t at = 0; at < wh_row_samples(samples);)
            for (int i = 0; i < samples->channels; i++)
                histogram->counts[i][(int)(wh_sample_get(row, samples->depth, at++) * to_bin)]++;
    }
}
