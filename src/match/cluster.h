/* Deformable minutiae clustering (Medina-Perez and others, 2016). Every local pair anchors a
 * rigid alignment and gathers the pairs that agree with it; clusters that overlap are merged, which
 * lets the whole bend while each part stays rigid. */
#ifndef WH_MATCH_CLUSTER_H
#define WH_MATCH_CLUSTER_H

#include "match/local_pairs.h"

enum {
    WH_MAX_SEEDS = 4
};

/* A merged cluster: one-to-one pairs, the most trusted first. */
typedef struct wh_seed {
    whorl_pair pairs[WH_MAX_LOCAL_PAIRS];
    int count;
} wh_seed;

/* Returns how many rival seeds there are, the heaviest first. */
int wh_find_seeds(const whorl_probe *probe, const wh_shape *print, wh_seed seeds[WH_MAX_SEEDS]);

#endif
