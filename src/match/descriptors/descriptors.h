/* A template with what the matcher derives from it. It borrows the template's arrays. */
#ifndef WH_MATCH_DESCRIPTORS_DESCRIPTORS_H
#define WH_MATCH_DESCRIPTORS_DESCRIPTORS_H

#include "match/descriptors/cylinder.h"
#include "match/descriptors/flow_rings.h"
#include "match/descriptors/spatial_index.h"
#include "template/quality.h"

typedef struct wh_descriptors {
    whorl_template features;
    const wh_minutia *minutiae;
    int count;
    wh_spatial_index spatial_index;
    wh_hull *hull;
    wh_cylinder *cylinders; /* NULL if the embeddings are compared instead */
    wh_flow_rings *rings;   /* NULL then too, and without a map */
    /* From 0 to 1. A minutia in a crowd is often noise, and easily paired by chance. */
    float *isolation;
} wh_descriptors;

WH_DEVICE_FN void wh_descriptors_lay_out(wh_descriptors *descriptors,
                                         const whorl_template *features, bool with_cylinders,
                                         wh_bump *bump);
WH_DEVICE_FN void wh_descriptors_fill(wh_descriptors *descriptors);

WH_INLINE bool wh_types_differ(const wh_minutia *a, const wh_minutia *b)
{
    return a->type && b->type && a->type != b->type;
}

#endif
