#include "enhance/contrast.h"

#include <stdlib.h>
#include <string.h>

#include "base/vectorised.h"
#include "enhance/contrast_common.h"

static void add_slopes(const whorl_image *image, int y, uint16_t *sums)
{
    const ptrdiff_t width = image->width;
    const uint8_t *row = image->pixels + y * width;
    const uint8_t *other = row + (y < SLOPE_SPAN ? SLOPE_SPAN : -SLOPE_SPAN) * width;
    for (int x = 0; x < SLOPE_SPAN; x++)
        sums[x] += abs(row[x] - other[x]) + abs(row[x] - row[SLOPE_SPAN - x]);
#pragma omp simd
    for (int x = SLOPE_SPAN; x < image->width; x++)
        sums[x] += abs(row[x] - other[x]) + abs(row[x] - row[x - SLOPE_SPAN]);
}

static whorl_status measure_contrast(const whorl_image *image, int step, wh_plane *contrast,
                                     whorl_error *error)
{
    uint16_t *sums = malloc((size_t)image->width * sizeof *sums); /* down one row of cells */
    if (!sums)
        return wh_fail_memory(error);
    const float scale = 0.5f / (float)(step * step);
    for (int row = 0; row < contrast->height; row++) {
        memset(sums, 0, (size_t)image->width * sizeof *sums);
        for (int y = row * step; y < wh_min((row + 1) * step, image->height); y++)
            add_slopes(image, y, sums);
        for (int column = 0; column < contrast->width; column++) {
            int sum = 0;
            for (int x = column * step; x < wh_min((column + 1) * step, image->width); x++)
                sum += sums[x];
            wh_plane_row(contrast, row)[column] = (float)sum * scale;
        }
    }
    free(sums);
    return WHORL_OK;
}

/* The mean weighted by itself, which any amount of blank paper leaves unchanged. */
static float busy_contrast(const wh_plane *contrast)
{
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < wh_plane_area(contrast); i++) {
        sum += contrast->values[i];
        squares += wh_square(contrast->values[i]);
    }
    return sum > 0 ? (float)(squares / sum) : 0;
}

whorl_status wh_mask_by_contrast(const whorl_image *image, bool latent, wh_ridges *ridges,
                                 whorl_error *error)
{
    wh_plane *mask = &ridges->mask;
    WH_TRY(measure_contrast(image, ridges->step, mask, error));
    const int radius = (int)(CONTRAST_RADIUS * ridges->typical_period) / ridges->step;
    WH_TRY(wh_plane_blur(mask, radius, error));
    if (busy_contrast(mask) < FLAT_GREYS)
        return wh_fail_flat(error);

    wh_plane broad;
    WH_TRY(wh_plane_copy(mask, &broad, error));
    whorl_status status = wh_plane_blur(&broad, wh_cells(ridges, PATCHINESS_RADIUS), error);
    if (status == WHORL_OK)
        status = wh_plane_open(&broad, wh_cells(ridges, STROKE_RADIUS), error);
    const float flat = flat_contrast(busy_contrast(&broad), latent);
    for (size_t i = 0; i < wh_plane_area(mask); i++)
        mask->values[i] = worth_analysing(mask->values[i], broad.values[i], flat);
    wh_plane_free(&broad);
    return status;
}

WH_VECTORISED static void find_power(const float *waves, size_t count, float *restrict power)
{
    for (size_t i = 0; i < count; i++)
        power[i] = wave_power(waves[i]);
}

WH_VECTORISED static void level(const float *power, float faint, size_t count,
                                float *restrict waves)
{
    for (size_t i = 0; i < count; i++)
        waves[i] = levelled(waves[i], power[i], faint);
}

whorl_status wh_level(wh_plane *waves, float period, float faint, whorl_error *error)
{
    wh_plane power;
    WH_TRY(wh_plane_allocate(waves->width, waves->height, &power, error));
    find_power(waves->values, wh_plane_area(waves), power.values);
    const whorl_status status = wh_plane_blur(&power, wh_round(AMPLITUDE_RADIUS * period), error);
    level(power.values, faint, wh_plane_area(waves), waves->values);
    wh_plane_free(&power);
    return status;
}

whorl_status wh_ridge_detail(const whorl_image *image, float period, wh_plane *detail,
                             whorl_error *error)
{
    WH_TRY(wh_plane_from_image(image, detail, error));
    WH_TRY(wh_plane_blur(detail, wh_round(BACKGROUND_RADIUS * period), error));
    const size_t area = wh_plane_area(detail);
    for (size_t i = 0; i < area; i++)
        detail->values[i] -= (float)image->pixels[i];
    return wh_level(detail, period, FAINT_GREYS, error);
}
