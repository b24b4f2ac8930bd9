#include "extract/map.h"

#include <complex.h>

enum {
    PHASE_RADIUS = 6 /* pixels */
};

/* A wave that turns by `step` a pixel, under a tent. */
static void fill_window(float complex step, float complex window[2 * PHASE_RADIUS + 1])
{
    float complex wave = 1;
    for (int offset = 0; offset <= PHASE_RADIUS; offset++) {
        window[PHASE_RADIUS + offset] = wave * (float)(PHASE_RADIUS + 1 - offset);
        window[PHASE_RADIUS - offset] = conjf(window[PHASE_RADIUS + offset]);
        wave *= step;
    }
}

/* Demodulates the response under a tent around a pixel. */
static uint8_t phase_at(const wh_plane *response, int x, int y, uint8_t flow, float period)
{
    const float direction = wh_angle_radians(flow) / 2;
    const float complex step_x = cexpf(-I * 2 * WH_PI * sinf(direction) / period);
    const float complex step_y = cexpf(-I * 2 * WH_PI * cosf(direction) / period);
    float complex along_x[2 * PHASE_RADIUS + 1];
    float complex along_y[2 * PHASE_RADIUS + 1];
    fill_window(step_x, along_x);
    fill_window(step_y, along_y);
    int columns[2 * PHASE_RADIUS + 1];
    for (int i = 0; i <= 2 * PHASE_RADIUS; i++)
        columns[i] = wh_clamp(x + i - PHASE_RADIUS, 0, response->width - 1);
    float complex sum = 0;
    for (int row = 0; row <= 2 * PHASE_RADIUS; row++) {
        const float *values =
            wh_plane_row(response, wh_clamp(y + row - PHASE_RADIUS, 0, response->height - 1));
        float complex line = 0;
        for (int i = 0; i <= 2 * PHASE_RADIUS; i++)
            line += along_x[i] * values[columns[i]];
        sum += along_y[row] * line;
    }
    return wh_angle_from_radians(cargf(sum));
}

static wh_map_cell cell_at(const wh_ridges *ridges, int x, int y)
{
    if (!wh_on_print(ridges, x, y))
        return (wh_map_cell){0};
    const float period = wh_grid_sample(ridges, &ridges->period, (float)x, (float)y);
    wh_map_cell cell = {
        .flow = wh_angle_from_radians(2 * wh_flow_at(ridges, (float)x, (float)y)),
        .period = (uint8_t)wh_clamp(wh_round(period * WH_PERIOD_STEPS), 1, UINT8_MAX),
        .quality = wh_stored_quality(wh_grid_sample(ridges, &ridges->clarity, (float)x, (float)y)),
    };
    cell.phase = phase_at(&ridges->response, x, y, cell.flow, (float)cell.period / WH_PERIOD_STEPS);
    return cell;
}

void wh_map_size(const wh_ridges *ridges, int *columns, int *rows)
{
    int width = 0;
    int height = 0;
    for (int row = 0; row < ridges->mask.height; row++) {
        for (int column = 0; column < ridges->mask.width; column++) {
            if (wh_plane_row(&ridges->mask, row)[column] > 0) {
                width = wh_max(width, (column + 1) * ridges->step);
                height = (row + 1) * ridges->step;
            }
        }
    }
    *columns = (wh_min(width, ridges->response.width) + WH_MAP_CELL - 1) / WH_MAP_CELL;
    *rows = (wh_min(height, ridges->response.height) + WH_MAP_CELL - 1) / WH_MAP_CELL;
}

void wh_fill_map(const wh_ridges *ridges, whorl_template *features)
{
    wh_map_cell *cell = features->map;
    for (int row = 0; row < features->map_rows; row++)
        for (int column = 0; column < features->map_columns; column++)
            *cell++ = cell_at(ridges, wh_map_centre(column), wh_map_centre(row));
}
