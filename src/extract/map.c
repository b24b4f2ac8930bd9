#include "extract/map.h"

#include "extract/phase.h"

static uint8_t clarity_at(const wh_ridges *ridges, int x, int y)
{
    return wh_on_print(ridges, x, y)
               ? wh_stored_quality(wh_grid_sample(ridges, &ridges->clarity, (float)x, (float)y))
               : 0;
}

static wh_map_cell cell_at(const wh_ridges *ridges, int x, int y)
{
    const uint8_t clarity = clarity_at(ridges, x, y);
    if (!clarity)
        return (wh_map_cell){0};
    const float period = wh_grid_sample(ridges, &ridges->period, (float)x, (float)y);
    return (wh_map_cell){
        .flow = wh_angle_from_radians(2 * wh_flow_at(ridges, (float)x, (float)y)),
        .period = (uint8_t)wh_clamp(wh_round(period * WH_PERIOD_STEPS), 1, UINT8_MAX),
        .quality = clarity,
    };
}

void wh_map_size(const wh_ridges *ridges, int *columns, int *rows)
{
    int width = 0;
    int height = 0;
    for (int row = 0; row < ridges->mask.height; row++) {
        int end = ridges->mask.width;
        while (end > 0 && wh_plane_row(&ridges->mask, row)[end - 1] <= 0)
            end--;
        width = wh_max(width, end * ridges->step);
        height = end ? (row + 1) * ridges->step : height;
    }
    *columns = (wh_min(width, ridges->response.width) + WH_MAP_CELL - 1) / WH_MAP_CELL;
    *rows = (wh_min(height, ridges->response.height) + WH_MAP_CELL - 1) / WH_MAP_CELL;
}

void wh_fill_clarity(const wh_ridges *ridges, whorl_template *features)
{
    wh_map_cell *cell = features->map;
    for (int row = 0; row < features->map_rows; row++)
        for (int column = 0; column < features->map_columns; column++)
            cell++->quality = clarity_at(ridges, wh_map_centre(column), wh_map_centre(row));
}

void wh_fill_map(const wh_ridges *ridges, whorl_template *features)
{
    wh_map_cell *cell = features->map;
    for (int row = 0; row < features->map_rows; row++)
        for (int column = 0; column < features->map_columns; column++)
            *cell++ = cell_at(ridges, wh_map_centre(column), wh_map_centre(row));
    wh_find_phases(&ridges->response, features);
}
