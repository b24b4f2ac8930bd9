/* A separable Catmull-Rom filter, widened when shrinking so that it also removes aliases. */
#include "image/resample.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numeric.h"
#include "base/vectorised.h"
#include "image/raster.h"

enum {
    BAND = 8, /* rows of the result that are made together */
    RUN = 64, /* pixels along them, likewise */
};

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
    filter->first = calloc((size_t)to, sizeof(int));
    filter->weights = calloc((size_t)to * (size_t)filter->taps, sizeof(float));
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

/* One x of a band of rows. The pass across takes these as vectors. */
typedef struct column {
    float rows[BAND];
} column;

/* With a count that is known when compiling, the sums stay in registers. */
static inline void blend_rows(const whorl_image *image, const wh_axis_filter *down, int y, int left,
                              int count, float *restrict result)
{
    const ptrdiff_t stride = image->width, taps = down->taps;
    const uint8_t *source = image->pixels + down->first[y] * stride + left;
    const float *weights = down->weights + y * taps;
    float sums[RUN];
    for (int x = 0; x < count; x++)
        sums[x] = weights[0] * (float)source[x];
    for (ptrdiff_t k = 1; k < taps; k++)
        for (int x = 0; x < count; x++)
            sums[x] += weights[k] * (float)source[k * stride + x];
    for (int x = 0; x < count; x++)
        result[x] = sums[x];
}

/* There is room for whole runs of columns. */
WH_VECTORISED static void pass_down(const whorl_image *image, const wh_axis_filter *down, int top,
                                    int rows, column *restrict columns)
{
    float sums[BAND][RUN] = {0};
    for (int left = 0; left < image->width; left += RUN, columns += RUN) {
        for (int row = 0; row < rows; row++)
            if (left + RUN <= image->width)
                blend_rows(image, down, top + row, left, RUN, sums[row]);
            else
                blend_rows(image, down, top + row, left, image->width - left, sums[row]);
        for (int x = 0; x < RUN; x++)
            for (int row = 0; row < BAND; row++)
                columns[x].rows[row] = sums[row][x];
    }
}

static inline void blend_columns(const column *columns, const float *weights, int taps,
                                 float result[restrict BAND])
{
#pragma omp simd
    for (int row = 0; row < BAND; row++) {
        float sum = 0;
        ptrdiff_t k = 0;
        do
            sum += weights[k] * columns[k].rows[row];
        while (++k < taps);
        result[row] = sum;
    }
}

WH_VECTORISED static void pass_across(const column *columns, const wh_axis_filter *across, int top,
                                      int rows, whorl_image *result)
{
    float sums[RUN * BAND] = {0};
    for (int left = 0; left < result->width; left += RUN) {
        const int count = wh_min(RUN, result->width - left);
        for (ptrdiff_t i = 0, x = left; i < count; i++, x++)
            blend_columns(columns + across->first[x], across->weights + x * across->taps,
                          across->taps, sums + i * BAND);
        uint8_t levels[RUN * BAND], lines[BAND][RUN];
        for (int i = 0; i < RUN * BAND; i++)
            levels[i] = (uint8_t)wh_nearest_level(sums[i], UINT8_MAX);
        for (int x = 0; x < RUN; x++)
            for (int row = 0; row < BAND; row++)
                lines[row][x] = levels[x * BAND + row];
        for (int row = 0; row < rows; row++)
            memcpy(result->pixels + (ptrdiff_t)(top + row) * result->width + left, lines[row],
                   (size_t)count);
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
    column *columns = calloc((size_t)image->width + RUN, sizeof *columns);
    const bool ready = columns && make_filter(image->width, width, &across) &&
                       make_filter(image->height, height, &down);
    for (int top = 0; ready && top < height; top += BAND) {
        const int rows = wh_min(BAND, height - top);
        pass_down(image, &down, top, rows, columns);
        pass_across(columns, &across, top, rows, resized);
    }
    free(columns);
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
