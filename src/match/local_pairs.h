/* The pairs of minutiae whose surroundings look most alike. */
#ifndef WH_MATCH_LOCAL_PAIRS_H
#define WH_MATCH_LOCAL_PAIRS_H

#include "match/probe.h"

enum {
    WH_MAX_LOCAL_PAIRS = 128
};

/* The most alike first. A minutia may appear a few times. */
typedef struct wh_local_pairs {
    uint64_t *keys, *spare;
    int partners; /* how many each of the probe's minutiae may name */
    int *count;
} wh_local_pairs;

WH_DEVICE_FN void wh_local_pairs_lay_out(wh_local_pairs *local, const whorl_probe *probe,
                                         wh_bump *bump);
WH_DEVICE_FN void wh_find_local_pairs(const whorl_probe *probe, const wh_descriptors *print,
                                      const wh_local_pairs *local);

WH_DEVICE_FN whorl_pair wh_local_pair(const wh_local_pairs *local, int place);
WH_DEVICE_FN float wh_local_similarity(const wh_local_pairs *local, int place);

/* The similarity of any one pair. */
WH_DEVICE_FN float wh_pair_similarity(const whorl_probe *probe, const wh_descriptors *print,
                                      whorl_pair pair);

#endif
