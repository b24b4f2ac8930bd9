/* Minutia cylinder codes (Cappelli, Ferrara and Maltoni, 2010) as bits: where a minutia's
 * neighbours lie and which way they point, with a mask of the cells that the print covers. */
#ifndef WH_MATCH_CYLINDER_H
#define WH_MATCH_CYLINDER_H

#include "match/neighbours.h"
#include "match/outline.h"

enum {
    WH_CYLINDER_SIDE = 16,
    WH_CYLINDER_SECTIONS = 5,
    WH_CYLINDER_WORDS = WH_CYLINDER_SIDE * WH_CYLINDER_SIDE / 64,
    WH_CYLINDER_REACH = 87, /* the farthest neighbour that can set a bit, in pixels */
};

typedef union wh_cylinder_disc {
    uint16_t rows[WH_CYLINDER_SIDE];
    uint64_t words[WH_CYLINDER_WORDS];
} wh_cylinder_disc;

/* Bits are set in valid cells only. */
typedef struct wh_cylinder {
    wh_cylinder_disc valid;
    wh_cylinder_disc sections[WH_CYLINDER_SECTIONS];
} wh_cylinder;

/* Bits counted over the cells that are valid in both cylinders. */
typedef struct wh_cylinder_overlap {
    uint16_t cells, first, second, both;
} wh_cylinder_overlap;

typedef struct wh_cylinder_kernels {
    /* One cylinder against each of `count` others. */
    void (*overlap)(const wh_cylinder *first, const wh_cylinder *others, int count,
                    wh_cylinder_overlap *overlaps);
} wh_cylinder_kernels;

wh_cylinder_kernels wh_cylinder_kernels_for(unsigned cpu_features);
void wh_cylinder_overlap_avx2(const wh_cylinder *first, const wh_cylinder *others, int count,
                              wh_cylinder_overlap *overlaps);

void wh_cylinder_build(const whorl_template *features, int number, const wh_outline *outline,
                       const wh_neighbour *neighbours, int neighbour_count, wh_cylinder *cylinder);

/* From 0 to 1. */
static inline float wh_cylinder_similarity(wh_cylinder_overlap overlap)
{
    /* Added to the norms, so that agreeing on a few bits counts for less than on many. */
    const float doubt = 4;
    const float differing = (float)(overlap.first + overlap.second - 2 * overlap.both);
    const float norms = sqrtf(overlap.first) + sqrtf(overlap.second);
    return (norms - sqrtf(differing)) / (norms + doubt);
}

#endif
