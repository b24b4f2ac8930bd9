/* A panel's part of the probe on a grid, so that one look-up pairs a minutia of a print. */
#ifndef WH_SCREEN_LANE_GRID_H
#define WH_SCREEN_LANE_GRID_H

#include "match/probe.h"
#include "screen/panel.h"

enum {
    WH_GRID_SIDE = 56, /* cells */
    WH_GRID_CELL = 8,  /* pixels */
    WH_GRID_PIXELS = WH_GRID_SIDE * WH_GRID_CELL,
    WH_GRID_DIRECTIONS = 8,
    WH_GRID_ANGLE = WH_TURN / WH_GRID_DIRECTIONS,
    WH_NO_LANE = WH_LANES,
};

/* Positions count from the grid's corner. */
typedef struct wh_lane_grid {
    const wh_panel *panel;
    wh_point positions[WH_LANES];
    uint8_t angles[WH_LANES];
    float trust[WH_LANES];
    uint8_t nearest[WH_GRID_SIDE][WH_GRID_SIDE][WH_GRID_DIRECTIONS]; /* the lane, or WH_NO_LANE */
    uint8_t shown[WH_GRID_SIDE][WH_GRID_SIDE]; /* how sure it is that no minutia was missed */
} wh_lane_grid;

/* It borrows the panel, which is one of the probe's, by sketches. */
void wh_lane_grid_fill(wh_lane_grid *grid, const whorl_probe *probe, const wh_panel *panel);

#endif
