/* The cells of a probe's map at which its ridges are compared with a print's. */
#ifndef WH_MATCH_LATTICE_H
#define WH_MATCH_LATTICE_H

#include "match/spline.h"

enum {
    WH_NO_SAMPLE = -1,
    WH_LINKS = 2,
};

typedef struct wh_sample {
    wh_map_cell cell;
    int links[WH_LINKS]; /* the samples to its left and above it, or WH_NO_SAMPLE */
} wh_sample;

typedef struct wh_lattice {
    wh_sample *samples;
    int count;               /* 0 without a map */
    wh_spline_points points; /* the samples' centres, facing along the ridges */
} wh_lattice;

void wh_lattice_lay_out(wh_lattice *lattice, const whorl_template *features, wh_bump *bump);

/* False if out of memory. */
bool wh_lattice_fill(wh_lattice *lattice, const whorl_template *features, wh_point centre);

#endif
