#include "picture/tones.h"

#include <stdlib.h>

#include "base/numeric.h"

static void look_up(const whorl_raster *samples, const uint16_t *curve, const whorl_raster *result)
{
    const size_t count = wh_row_samples(samples);
    for (int y = 0; y < samples->height; y++) {
        const uint8_t *row = wh_raster_row(samples, y);
        uint16_t *out = (uint16_t *)wh_raster_row(result, y);
        for (size_t at = 0; at < count; at++)
            out[at] =
                curve[samples->depth == WHORL_DEPTH_8 ? row[at] : ((const uint16_t *)row)[at]];
    }
}

whorl_status wh_set_levels(const whorl_picture *picture, wh_levels levels, whorl_picture **result,
                           whorl_error *error)
{
    uint16_t *curve = calloc(picture->white + 1, sizeof *curve);
    if (!curve)
        return wh_fail_memory(error);
    for (unsigned level = 0; level <= picture->white; level++) {
        const double share =
            ((double)level / picture->white - levels.black) / (levels.white - levels.black);
        curve[level] =
            (uint16_t)lround(UINT16_MAX * pow(fmin(fmax(share, 0), 1), 1 / levels.gamma));
    }
    const whorl_status status = wh_picture_new(picture, picture->samples.channels, result, error);
    if (status == WHORL_OK)
        look_up(&picture->samples, curve, &(*result)->samples);
    free(curve);
    return status;
}

whorl_status wh_stretch(const whorl_picture *picture, double clip, whorl_picture **result,
                        whorl_error *error)
{
    const whorl_raster *samples = &picture->samples;
    uint32_t *counts = calloc(picture->white + 1, sizeof *counts);
    if (!counts)
        return wh_fail_memory(error);
    for (int y = 0; y < samples->height; y++)
        for (size_t at = 0; at < wh_row_samples(samples); at++)
            counts[(size_t)wh_sample_get(wh_raster_row(samples, y), samples->depth, at)]++;
    const double clipped = clip * (double)wh_row_samples(samples) * samples->height;
    unsigned low = 0, high = picture->white;
    for (uint32_t below = counts[low]; below <= clipped;)
        below += counts[++low];
    for (uint32_t above = counts[high]; above <= clipped;)
        above += counts[--high];
    free(counts);
    const wh_levels used = {(double)low / picture->white, (double)high / picture->white, 1};
    return wh_set_levels(picture, low < high ? used : (wh_levels){0, 1, 1}, result, error);
}

whorl_status wh_mix(const whorl_picture *picture, const double weights[3], whorl_picture **result,
                    whorl_error *error)
{
    const double range = fabs(weights[0]) + fabs(weights[1]) + fabs(weights[2]);
    float gains[3], offset = 0;
    for (int i = 0; i < 3; i++) {
        gains[i] = (float)(weights[i] / range * UINT16_MAX / picture->white);
        offset -= wh_minf(gains[i], 0) * (float)picture->white;
    }
    WH_TRY(wh_picture_new(picture, 1, result, error));
    const whorl_raster *colour = &picture->samples;
    for (int y = 0; y < colour->height; y++) {
        const void *row = wh_raster_row(colour, y);
        uint16_t *grey = (uint16_t *)wh_raster_row(&(*result)->samples, y);
        for (size_t x = 0; x < (size_t)colour->width; x++) {
            float level = offset;
            for (size_t i = 0; i < 3; i++)
                level += gains[i] * wh_sample_get(row, colour->depth, 3 * x + i);
            grey[x] = (uint16_t)wh_nearest_level(level, UINT16_MAX);
        }
    }
    return WHORL_OK;
}
