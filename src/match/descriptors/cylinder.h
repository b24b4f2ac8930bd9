/* Minutia cylinder codes (Cappelli, Ferrara and Maltoni, 2010) as bits: where a minutia's
 * neighbours lie and which way they point, with a mask of the cells that the print covers. */
#ifndef WH_MATCH_DESCRIPTORS_CYLINDER_H
#define WH_MATCH_DESCRIPTORS_CYLINDER_H

#include <stdalign.h>

#include "match/descriptors/hull.h"

enum {
    WH_CYLINDER_SIDE = 16,
    WH_CYLINDER_SECTIONS = 5,
    WH_CYLINDER_WORDS = WH_CYLINDER_SIDE * WH_CYLINDER_SIDE / 64,
    WH_CYLINDER_REACH = 87, /* the farthest neighbour that can set a bit, in pixels */
};

/* Row by row, from the low bits up. */
typedef struct wh_cylinder_disc {
    alignas(16) uint64_t words[WH_CYLINDER_WORDS];
} wh_cylinder_disc;

typedef struct wh_cylinder {
    wh_cylinder_disc valid;
    wh_cylinder_disc sections[WH_CYLINDER_SECTIONS];
} wh_cylinder;

/* Bits counted over the cells that are valid in both cylinders. */
typedef struct wh_cylinder_overlap {
    alignas(8) uint16_t first;
    uint16_t second, both, unused;
} wh_cylinder_overlap;

/* Compares one cylinder with others[numbers[0]] and so on. */
typedef void wh_overlap_kernel(const wh_cylinder *first, const wh_cylinder *others,
                               const uint16_t *numbers, int count, wh_cylinder_overlap *overlaps);
WH_DEVICE_FN wh_overlap_kernel wh_cylinder_overlap_c;
wh_overlap_kernel wh_cylinder_overlap_avx2, wh_cylinder_overlap_neon;

/* `neighbours` are the numbers of the minutiae within WH_CYLINDER_REACH. */
WH_DEVICE_FN void wh_cylinder_build(const wh_minutia *minutiae, int number, const wh_hull *hull,
                                    const uint16_t *neighbours, int neighbour_count,
                                    wh_cylinder *cylinder);

/* From 0 to 1. */
WH_INLINE float wh_cylinder_similarity(wh_cylinder_overlap overlap)
{
    /* Added to the norms, so that agreeing on a few bits counts for less than on many. */
    const float doubt = 4;
    const float differing = (float)(overlap.first + overlap.second - 2 * overlap.both);
    const float norms = sqrtf((float)overlap.first) + sqrtf((float)overlap.second);
    return (norms - sqrtf(differing)) / (norms + doubt);
}

#endif
