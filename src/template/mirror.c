#include "template/mirror.h"

static wh_map_cell mirror_cell(wh_map_cell cell)
{
    /* The side that the phase is counted towards changes, unless the ridges run level. */
    cell.phase = (uint8_t)(cell.flow ? -cell.phase : cell.phase);
    cell.flow = (uint8_t)-cell.flow;
    return cell;
}

void wh_template_mirror(whorl_template *features)
{
    const int columns = features->map_columns;
    const int width = features->map ? columns * WH_MAP_CELL : WH_MAX_COORDINATE;
    for (int i = 0; i < features->minutia_count; i++) {
        wh_minutia *minutia = &features->minutiae[i];
        minutia->x = (int16_t)wh_clamp(width - minutia->x, 0, WH_MAX_COORDINATE);
        minutia->angle = (uint8_t)(WH_HALF_TURN - minutia->angle);
    }
    for (int row = 0; features->map && row < features->map_rows; row++) {
        wh_map_cell *left = features->map + row * columns;
        for (wh_map_cell *right = left + columns - 1; left <= right; left++, right--) {
            const wh_map_cell was_left = *left;
            *left = mirror_cell(*right);
            *right = mirror_cell(was_left);
        }
    }
}
