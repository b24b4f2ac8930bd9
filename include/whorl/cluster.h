/* Several processes that work as one. The caller supplies the transport, such as MPI. */
#ifndef WHORL_CLUSTER_H
#define WHORL_CLUSTER_H

#include "whorl/common.h"

WHORL_BEGIN

/* A call that is given a cluster, or a handle made with one, is collective: every rank makes it,
 * in the same order and with the same queries and filters, and all get the same answer. If it fails
 * on one rank the others may wait for ever, so that rank must end them all.
 *
 * The ranks run the same build on the same kind of processor. The two operations are called on
 * the caller's own thread, and return false if the transport has failed. */
typedef struct whorl_cluster {
    int member, size; /* this process's rank, from 0, and how many there are */
    /* Replaces each value with its sum over the ranks. */
    bool (*sum)(void *user, uint64_t *values, size_t count);
    /* Fills `all` with every rank's `own` bytes, in order. Rank i gives sizes[i] of them. */
    bool (*gather)(void *user, const void *own, const uint64_t *sizes, void *all);
    void *user;
    WHORL_SPARE;
} whorl_cluster;

WHORL_END

#endif
