/* The cells of a probe's map at which its ridges are compared with a print's. */
#ifndef WH_MATCH_LATTICE_H
#define WH_MATCH_LATTICE_H

#include "match/spline.h"

enum {
    WH_NO_SAMPLE = -1,
    /* Each sample is linked to those above it and to its left, at a short and a long reach. */
    WH_REACHES = 2,
    WH_LINKS = 2 * WH_REACHES,
};

typedef struct wh_sample {
    wh_map_cell cell;
    int links[WH_LINKS]; /* earlier samples, or WH_NO_SAMPLE; link i has reach i / 2 */
} wh_sample;

typedef struct wh_lattice {
    wh_sample *samples;
    int count;               /* 0 without a map */
    wh_spline_points points; /* the samples' centres, facing along the ridges */
} wh_lattice;

void wh_lattice_lay_out(wh_lattice *lattice, const whorl_template *features, wh_room *room);

/* False if out of memory. */
bool wh_lattice_fill(wh_lattice *lattice, const whorl_template *features, wh_point centre);

#endif
