/* A print's minutiae from top to bottom, so that those near a point lie in one band. */
#ifndef WH_MATCH_SITES_H
#define WH_MATCH_SITES_H

#include "base/bump.h"
#include "match/frame.h"

/* y, the minutia's number and x, sixteen bits each from the top down. */
typedef uint64_t wh_site;

typedef struct wh_sites {
    wh_site *sites, *spare;
    int count;
} wh_sites;

typedef struct wh_band {
    const wh_site *first, *end;
} wh_band;

WH_DEVICE_FN void wh_sites_lay_out(wh_sites *sites, int count, wh_bump *bump);
WH_DEVICE_FN void wh_sites_fill(const wh_sites *sites, const wh_minutia *minutiae);

/* The sites within `radius` of the height `y`. */
WH_DEVICE_FN wh_band wh_sites_band(const wh_sites *sites, float y, float radius);

WH_INLINE int wh_site_number(wh_site site)
{
    return (uint16_t)(site >> 16);
}

WH_INLINE wh_point wh_site_position(wh_site site)
{
    return (wh_point){(float)(uint16_t)site, (float)(uint16_t)(site >> 32)};
}

#endif
