/* Finding the minutiae near a point without visiting them all. */
#ifndef WH_MATCH_NEIGHBOURS_H
#define WH_MATCH_NEIGHBOURS_H

#include "match/sites.h"

enum {
    /* Real ridges leave no room for this many within any radius in use; the farthest give way. */
    WH_MAX_NEIGHBOURS = 48
};

typedef struct wh_neighbour {
    int number;
    float distance_squared;
} wh_neighbour;

/* False if out of memory. */
bool wh_sites_init(wh_sites *sites, const whorl_template *features);
void wh_sites_release(wh_sites *sites);

/* The minutiae within `radius` of `centre` other than number `except`, nearest first. */
int wh_sites_near(const wh_sites *sites, wh_point centre, float radius, int except,
                  wh_neighbour found[WH_MAX_NEIGHBOURS]);

#endif
