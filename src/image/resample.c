/* A separable Catmull-Rom filter, widened when shrinking so that it also removes aliases. */
#include "image/resample.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numeric.h"

static const float KERNEL_RADIUS = 2;

static float catmull_rom(float distance)
{
    const float d = fabsf(distance);
    if (d < 1)
        return (1.5f * d - 2.5f) * d * d + 1;
    return d < KERNEL_RADIUS ? ((-0.5f * d + 2.5f) * d - 4) * d + 2 : 0;
}

int wh_axis_taps(int from, int to)
{
    return wh_min((int)ceil(2 * KERNEL_RADIUS * fmax((double)from / to, 1)), from);
}

void wh_fill_axis_filter(int from, int to, const wh_axis_filter *filter)
{
    const double step = (double)from / to;
    const double widening = fmax(step, 1);
    const double radius = KERNEL_RADIUS * widening;
    const int taps = filter->taps;
    for (int i = 0; i < to; i++) {
        const double centre = (i + 0.5) * step - 0.5;
        const int first = wh_clamp((int)floor(centre - radius) + 1, 0, from - taps);
        float *weights = filter->weights + (ptrdiff_t)i * taps;
        float total = 0;
        for (int k = 0; k < taps; k++)
            total += weights[k] = catmull_rom((float)((first + k - centre) / widening));
        for (int k = 0; k < taps; k++)
            weights[k] /= total;
        filter->first[i] = first;
    }
}

static bool make_filter(int from, int to, wh_axis_filter *filter)
{
    filter->taps = wh_axis_taps(from, to);
    filter->first = malloc((size_t)to * sizeof(int));
    filter->weights = malloc((size_t)to * (size_t)filter->taps * sizeof(float));
    if (!filter->first || !filter->weights)
        return false;
    wh_fill_axis_filter(from, to, filter);
    return true;
}

static void free_filter(const wh_axis_filter *filter)
{
    free(filter->first);
    free(filter->weights);
}

static void blend_rows(const whorl_image *image, const wh_axis_filter *down, int y,
                       float *restrict row)
{
    const int width = image->width;
    memset(row, 0, (size_t)width * sizeof *row);
    for (int k = 0; k < down->taps; k++) {
        const uint8_t *source = image->pixels + (ptrdiff_t)(down->first[y] + k) * width;
        const float weight = down->weights[y * down->taps + k];
        for (int x = 0; x < width; x++)
            row[x] += weight * (float)source[x];
    }
}

static void blend_columns(const float *row, const wh_axis_filter *across, int width, uint8_t *out)
{
    for (int x = 0; x < width; x++) {
        float sum = 0;
        for (int k = 0; k < across->taps; k++)
            sum += across->weights[x * across->taps + k] * row[across->first[x] + k];
        out[x] = (uint8_t)wh_clamp(wh_round(sum), 0, UINT8_MAX);
    }
}

whorl_status wh_image_resample(const whorl_image *image, int width, int height,
                               whorl_image **result, whorl_error *error)
{
    WH_TRY(wh_image_new(width, height, result, error));
    whorl_image *resized = *result;
    resized->ppi_x = image->ppi_x * width / image->width;
    resized->ppi_y = image->ppi_y * height / image->height;

    wh_axis_filter across = {0};
    wh_axis_filter down = {0};
    float *row = malloc((size_t)image->width * sizeof *row);
    const bool ready = row && make_filter(image->width, width, &across) &&
                       make_filter(image->height, height, &down);
    for (int y = 0; ready && y < height; y++) {
        blend_rows(image, &down, y, row);
        blend_columns(row, &across, width, resized->pixels + (ptrdiff_t)y * width);
    }
    free(row);
    free_filter(&across);
    free_filter(&down);
    if (ready)
        return WHORL_OK;
    whorl_image_free(resized);
    *result = NULL;
    return wh_fail_memory(error);
}

whorl_status whorl_image_fit(const whorl_image *image, int side, whorl_image **result,
                             whorl_error *error)
{
    *result = NULL;
    if (side < 1 || side > WHORL_IMAGE_MAX_SIDE)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a side has 1 to %d pixels, not %d",
                       WHORL_IMAGE_MAX_SIDE, side);
    const float scale = (float)side / (float)wh_max(image->width, image->height);
    return wh_image_resample(image, wh_max(wh_round((float)image->width * scale), 1),
                             wh_max(wh_round((float)image->height * scale), 1), result, error);
}
