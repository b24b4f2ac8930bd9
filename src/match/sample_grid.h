/* The cells of a probe's map at which its ridges are compared with a print's. */
#ifndef WH_MATCH_SAMPLE_GRID_H
#define WH_MATCH_SAMPLE_GRID_H

#include "match/spline.h"

enum {
    WH_NO_SAMPLE = -1,
    WH_LINKS = 2,
};

typedef struct wh_sample {
    wh_map_cell cell;
    int links[WH_LINKS]; /* the samples to its left and above it, or WH_NO_SAMPLE */
} wh_sample;

typedef struct wh_sample_grid {
    wh_sample *samples;
    int count;               /* 0 without a map */
    wh_spline_points points; /* the samples' centres, facing along the ridges */
} wh_sample_grid;

void wh_sample_grid_lay_out(wh_sample_grid *sample_grid, const whorl_template *features,
                            wh_bump *bump);

/* False if out of memory. */
bool wh_sample_grid_fill(wh_sample_grid *sample_grid, const whorl_template *features,
                         wh_point centre);

#endif
