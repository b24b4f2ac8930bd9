#include "enhance/contrast.h"

#include <stdlib.h>

#include "enhance/contrast_dual.h"

static void measure_contrast(const whorl_image *image, int step, wh_plane *contrast)
{
    const size_t stride = (size_t)image->width;
    const float scale = 0.5f / (float)(step * step);
    for (int y = 0; y < image->height; y++) {
        const uint8_t *row = image->pixels + (size_t)y * stride;
        const uint8_t *other =
            y < SLOPE_SPAN ? row + SLOPE_SPAN * stride : row - SLOPE_SPAN * stride;
        for (int column = 0; column < contrast->width; column++) {
            const int end = wh_min((column + 1) * step, image->width);
            int sum = 0;
            for (int x = column * step; x < end; x++)
                sum += abs(row[x] - other[x]) + abs(row[x] - row[abs(x - SLOPE_SPAN)]);
            wh_plane_row(contrast, y / step)[column] += (float)sum * scale;
        }
    }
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
    measure_contrast(image, ridges->step, mask);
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

whorl_status wh_level(wh_plane *waves, float period, float faint, whorl_error *error)
{
    wh_plane power;
    WH_TRY(wh_plane_new(waves->width, waves->height, &power, error));
    const size_t area = wh_plane_area(waves);
    for (size_t i = 0; i < area; i++)
        power.values[i] = wave_power(waves->values[i]);
    const whorl_status status = wh_plane_blur(&power, wh_round(AMPLITUDE_RADIUS * period), error);
    for (size_t i = 0; i < area; i++)
        waves->values[i] = levelled(waves->values[i], power.values[i], faint);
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
