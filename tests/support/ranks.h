/* Threads that stand in for the ranks of a cluster. */
#ifndef WH_SUPPORT_RANKS_H
#define WH_SUPPORT_RANKS_H

#include "whorl/cluster.h"

enum {
    MAX_RANKS = 7
};

/* It must not assert: cmocka fails a test by jumping, which only its own thread can do. */
typedef whorl_status rank_task(const whorl_cluster *cluster, void *user);

/* Returns when all have finished, with the first rank's failure if there is one. */
whorl_status run_ranks(int size, rank_task *task, void *user);

#endif
