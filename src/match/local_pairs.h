/* The pairs of minutiae whose surroundings look most alike. */
#ifndef WH_MATCH_LOCAL_PAIRS_H
#define WH_MATCH_LOCAL_PAIRS_H

#include "match/probe.h"

enum {
    WH_MAX_LOCAL_PAIRS = 128
};

typedef struct wh_local_pair {
    whorl_pair pair;
    float similarity;
} wh_local_pair;

/* The most alike first. A minutia may appear a few times. */
typedef struct wh_local_pairs {
    wh_local_pair pairs[WH_MAX_LOCAL_PAIRS];
    int count;
} wh_local_pairs;

void wh_find_local_pairs(const whorl_probe *probe, const wh_shape *print, wh_local_pairs *local);

/* The similarity of any one pair. */
float wh_pair_similarity(const whorl_probe *probe, const wh_shape *print, whorl_pair pair);

#endif
