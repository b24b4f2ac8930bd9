#include "template/variants.h"

#include <math.h>

#include "base/error.h"
#include "base/numeric.h"

/* The wave of the old cell under a new cell's centre, carried on to that point. */
static wh_map_cell scaled_cell(const whorl_template *features, int column, int row, double factor)
{
    const double x = wh_map_centre(column) / factor, y = wh_map_centre(row) / factor;
    const wh_map_cell *old = wh_template_cell(features, (int)x, (int)y);
    if (!old || !old->quality || !old->period)
        return (wh_map_cell){0};
    const double direction = old->flow * WH_PI_DOUBLE / WH_TURN;
    const double rightward = (x - wh_map_centre((int)x / WH_MAP_CELL)) * sin(direction) +
                             (y - wh_map_centre((int)y / WH_MAP_CELL)) * cos(direction);
    wh_map_cell cell = *old;
    cell.phase =
        (uint8_t)(old->phase + lround(rightward * WH_PERIOD_STEPS / old->period * WH_TURN));
    cell.period = (uint8_t)wh_clamp((int)lround(old->period * factor), 1, UINT8_MAX);
    return cell;
}

static int scaled_side(int cells, double factor)
{
    return wh_min((int)ceil(cells * factor), (WH_MAX_COORDINATE + 1) / WH_MAP_CELL);
}

whorl_status wh_template_scaled(const whorl_template *features, double factor,
                                whorl_template **result, whorl_error *error)
{
    WH_TRY(wh_template_new((size_t)features->minutia_count,
                           scaled_side(features->map_columns, factor),
                           scaled_side(features->map_rows, factor), result, error));
    whorl_template *scaled = *result;
    scaled->origin = features->origin;
    scaled->extractor_version = features->extractor_version;
    const int last_x = scaled->map ? scaled->map_columns * WH_MAP_CELL - 1 : WH_MAX_COORDINATE;
    const int last_y = scaled->map ? scaled->map_rows * WH_MAP_CELL - 1 : WH_MAX_COORDINATE;
    for (int i = 0; i < features->minutia_count; i++) {
        wh_minutia minutia = features->minutiae[i];
        minutia.x = (int16_t)wh_min((int)lround(minutia.x * factor), last_x);
        minutia.y = (int16_t)wh_min((int)lround(minutia.y * factor), last_y);
        scaled->minutiae[i] = minutia;
    }
    for (int row = 0; scaled->map && row < scaled->map_rows; row++)
        for (int column = 0; column < scaled->map_columns; column++)
            scaled->map[row * scaled->map_columns + column] =
                scaled_cell(features, column, row, factor);
    return WHORL_OK;
}

/* A stored angle means itself and a half turn to NBIS, and twice itself to M1. */
void wh_template_reread(whorl_template *features, whorl_other_reading reading)
{
    int bottom = 0;
    for (int i = 0; i < features->minutia_count; i++)
        bottom = wh_max(bottom, features->minutiae[i].y);
    for (int i = 0; i < features->minutia_count; i++) {
        wh_minutia *minutia = &features->minutiae[i];
        minutia->y = (int16_t)(bottom - minutia->y);
        minutia->angle = (uint8_t)(reading == WHORL_MAY_BE_M1 ? 2 * minutia->angle
                                                              : minutia->angle / 2 + WH_HALF_TURN);
    }
}
