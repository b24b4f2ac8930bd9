#include "screen/lane_grid.h"

/* How far from a lane the grid still names it. */
enum {
    REACH_CELLS = 4,
    REACH_ANGLE = 44,
};

static const float PIXELS_PER_ANGLE = 0.3f; /* in judging which lane is nearest */
static const float OUTLINE_RAMP = 30;       /* pixels over which the probe's knowledge fades */

static wh_point cell_centre(int column, int row)
{
    return (wh_point){((float)column + 0.5f) * WH_GRID_CELL, ((float)row + 0.5f) * WH_GRID_CELL};
}

static float remoteness(const wh_lane_grid *grid, int lane, wh_point at, int angle)
{
    return wh_distance_squared(at, grid->positions[lane]) +
           wh_square(PIXELS_PER_ANGLE * (float)wh_angle_gap(angle, grid->angles[lane]));
}

static void name_lane_in_cell(wh_lane_grid *grid, int lane, int column, int row)
{
    const wh_point at = cell_centre(column, row);
    for (int direction = 0; direction < WH_GRID_DIRECTIONS; direction++) {
        const int angle = direction * WH_GRID_ANGLE + WH_GRID_ANGLE / 2;
        uint8_t *named = &grid->cells[row * grid->columns + column].nearest[direction];
        if (wh_angle_gap(angle, grid->angles[lane]) <= REACH_ANGLE &&
            (*named == WH_NO_LANE ||
             remoteness(grid, lane, at, angle) < remoteness(grid, *named, at, angle)))
            *named = (uint8_t)lane;
    }
}

static void name_lane(wh_lane_grid *grid, int lane)
{
    const int x = wh_round(grid->positions[lane].x / WH_GRID_CELL);
    const int y = wh_round(grid->positions[lane].y / WH_GRID_CELL);
    for (int row = y - REACH_CELLS; row < y + REACH_CELLS; row++)
        for (int column = x - REACH_CELLS; column < x + REACH_CELLS; column++)
            name_lane_in_cell(grid, lane, column, row);
}

static uint8_t shown_at(const wh_descriptors *probe, wh_point at)
{
    float clarity = 1;
    if (probe->features.map) {
        const wh_map_cell *cell = wh_template_cell(&probe->features, (int)at.x, (int)at.y);
        if (!cell || !cell->quality)
            return 0;
        clarity = wh_minf((float)cell->quality / WH_MAX_QUALITY, 1);
    }
    const float inside = wh_clampf(0.5f + wh_hull_depth(probe->hull, at) / OUTLINE_RAMP, 0, 1);
    return (uint8_t)(UINT8_MAX * inside * clarity);
}

/* Sizes the grid, and returns its corner in the probe. */
static wh_point span_lanes(wh_lane_grid *grid)
{
    wh_point low = {INFINITY, INFINITY}, high = {0};
    for (int lane = 0; lane < grid->panel->lane_count; lane++) {
        const wh_point at =
            wh_position(&grid->probe->features->minutiae[grid->panel->numbers[lane]]);
        low = (wh_point){wh_minf(low.x, at.x), wh_minf(low.y, at.y)};
        high = (wh_point){wh_maxf(high.x, at.x), wh_maxf(high.y, at.y)};
    }
    grid->columns = (int)(high.x - low.x) / WH_GRID_CELL + 1 + 2 * REACH_CELLS;
    grid->rows = (int)(high.y - low.y) / WH_GRID_CELL + 1 + 2 * REACH_CELLS;
    return (wh_point){low.x - REACH_CELLS * WH_GRID_CELL, low.y - REACH_CELLS * WH_GRID_CELL};
}

bool wh_lane_grid_init(wh_lane_grid *grid, const whorl_probe *probe, const wh_panel *panel)
{
    *grid = (wh_lane_grid){.probe = probe, .panel = panel};
    const wh_point corner = span_lanes(grid);
    grid->cells = calloc((size_t)grid->columns * (size_t)grid->rows, sizeof *grid->cells);
    if (!grid->cells)
        return false;
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            wh_grid_cell *cell = &grid->cells[row * grid->columns + column];
            const wh_point at = cell_centre(column, row);
            memset(cell->nearest, WH_NO_LANE, sizeof cell->nearest);
            cell->shown =
                shown_at(&probe->descriptors, (wh_point){corner.x + at.x, corner.y + at.y});
        }
    }
    for (int lane = 0; lane < panel->lane_count; lane++) {
        const wh_minutia *minutia = &probe->features->minutiae[panel->numbers[lane]];
        grid->positions[lane] =
            (wh_point){(float)minutia->x - corner.x, (float)minutia->y - corner.y};
        grid->angles[lane] = minutia->angle;
        grid->trust[lane] = sqrtf(wh_confidence(minutia));
        name_lane(grid, lane);
    }
    return true;
}
