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
        uint8_t *named = &grid->nearest[row][column][direction];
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
    for (int row = wh_max(y - REACH_CELLS, 0); row < wh_min(y + REACH_CELLS, WH_GRID_SIDE); row++)
        for (int column = wh_max(x - REACH_CELLS, 0);
             column < wh_min(x + REACH_CELLS, WH_GRID_SIDE); column++)
            name_lane_in_cell(grid, lane, column, row);
}

static uint8_t shown_at(const wh_descriptors *probe, wh_point at)
{
    const float inside = wh_clampf(0.5f + wh_hull_depth(probe->hull, at) / OUTLINE_RAMP, 0, 1);
    if (!probe->features.map)
        return (uint8_t)(UINT8_MAX * inside);
    const wh_map_cell *cell = wh_template_cell(&probe->features, (int)at.x, (int)at.y);
    const int clarity = cell ? wh_min(cell->quality, WH_MAX_QUALITY) : 0;
    return (uint8_t)(UINT8_MAX * inside * (float)clarity / WH_MAX_QUALITY);
}

void wh_lane_grid_fill(wh_lane_grid *grid, const whorl_probe *probe, const wh_panel *panel)
{
    const wh_minutia *minutiae = probe->descriptors.minutiae;
    wh_point corner = {-WH_GRID_PIXELS / 2.0f, -WH_GRID_PIXELS / 2.0f};
    for (int lane = 0; lane < panel->lane_count; lane++) {
        corner.x += (float)minutiae[panel->numbers[lane]].x / (float)panel->lane_count;
        corner.y += (float)minutiae[panel->numbers[lane]].y / (float)panel->lane_count;
    }
    *grid = (wh_lane_grid){.panel = panel};
    memset(grid->nearest, WH_NO_LANE, sizeof grid->nearest);
    for (int lane = 0; lane < panel->lane_count; lane++) {
        const wh_minutia *minutia = &minutiae[panel->numbers[lane]];
        grid->positions[lane] =
            (wh_point){(float)minutia->x - corner.x, (float)minutia->y - corner.y};
        grid->angles[lane] = minutia->angle;
        grid->trust[lane] = sqrtf(wh_confidence(minutia));
        name_lane(grid, lane);
    }
    for (int row = 0; row < WH_GRID_SIDE; row++) {
        for (int column = 0; column < WH_GRID_SIDE; column++) {
            const wh_point at = cell_centre(column, row);
            grid->shown[row][column] =
                shown_at(&probe->descriptors, (wh_point){corner.x + at.x, corner.y + at.y});
        }
    }
}
