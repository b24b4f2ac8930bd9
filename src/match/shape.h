/* A template with what the matcher derives from it. It borrows the template's arrays. */
#ifndef WH_MATCH_SHAPE_H
#define WH_MATCH_SHAPE_H

#include "match/cylinder.h"
#include "match/flow_rings.h"
#include "match/sites.h"
#include "template/quality.h"

typedef struct wh_shape {
    whorl_template features;
    const wh_minutia *minutiae;
    int count;
    wh_sites sites;
    wh_outline *outline;
    wh_cylinder *cylinders;
    wh_flow_rings *rings; /* NULL without a map */
    /* From 0 to 1. A minutia in a crowd is often noise, and easily paired by chance. */
    float *isolation;
} wh_shape;

WH_DEVICE_FN void wh_shape_lay_out(wh_shape *shape, const whorl_template *features, wh_bump *bump);
WH_DEVICE_FN void wh_shape_fill(wh_shape *shape);

WH_INLINE bool wh_types_differ(const wh_minutia *a, const wh_minutia *b)
{
    return a->type && b->type && a->type != b->type;
}

#endif
