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

/* Rivals, the heaviest first. */
typedef struct wh_seeds {
    wh_seed list[WH_MAX_SEEDS];
    int count;
} wh_seeds;

typedef struct wh_clusters wh_clusters;

WH_DEVICE_FN wh_clusters *wh_clusters_lay_out(wh_bump *bump);

WH_DEVICE_FN void wh_find_seeds(const wh_descriptors *probe, const wh_descriptors *print,
                                const wh_local_pairs *local, wh_clusters *clusters,
                                wh_seeds *seeds);

#endif
