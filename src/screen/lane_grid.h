/* A panel's part of the probe on a grid, so that one look-up pairs a minutia of a print. */
#ifndef WH_SCREEN_LANE_GRID_H
#define WH_SCREEN_LANE_GRID_H

#include "match/probe.h"
#include "screen/panel.h"

enum {
    WH_GRID_CELL = 8, /* pixels */
    WH_GRID_DIRECTIONS = 8,
    WH_GRID_ANGLE = WH_TURN / WH_GRID_DIRECTIONS,
    WH_NO_LANE = WH_LANES,
};

typedef struct wh_grid_cell {
    uint8_t nearest[WH_GRID_DIRECTIONS]; /* the lane, or WH_NO_LANE */
    uint8_t shown;                       /* how sure the probe is that it missed no minutia here */
} wh_grid_cell;

/* It covers every lane. Positions count from its corner. */
typedef struct wh_lane_grid {
    const whorl_probe *probe;
    const wh_panel *panel;
    wh_point positions[WH_LANES];
    uint8_t angles[WH_LANES];
    float trust[WH_LANES];
    int columns, rows;
    wh_grid_cell *cells;
} wh_lane_grid;

/* It borrows the probe, and the panel, which is one of the probe's. False if out of memory. The
 * caller frees `cells`. */
bool wh_lane_grid_init(wh_lane_grid *grid, const whorl_probe *probe, const wh_panel *panel);

static inline int wh_is_on_grid(const wh_lane_grid *grid, float x, float y)
{
    return (x >= 0) & (x < (float)(grid->columns * WH_GRID_CELL)) & (y >= 0) &
           (y < (float)(grid->rows * WH_GRID_CELL));
}

#endif
