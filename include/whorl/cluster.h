/* Several processes that work as one. The caller supplies the transport, such as MPI. */
#ifndef WHORL_CLUSTER_H
#define WHORL_CLUSTER_H

#include "whorl/common.h"

WHORL_BEGIN

/* A call that is given a cluster, or a handle made with one, is collective: every member makes it,
 * in the same order and with the same queries and filters, and all get the same answer. If it fails
 * on one member the others may wait for ever, so that member must end them all.
 *
 * The members run the same build on the same kind of processor. The two operations are called on
 * the caller's own thread, and return false if the transport has failed. */
typedef struct whorl_cluster {
    int member, size; /* members are numbered from 0 */
    /* Replaces each value with its sum over the members. */
    bool (*sum)(void *user, uint64_t *values, size_t count);
    /* Fills `all` with every member's `own` bytes, in order. Member i gives sizes[i] of them. */
    bool (*gather)(void *user, const void *own, const uint64_t *sizes, void *all);
    void *user;
    WHORL_SPARE;
} whorl_cluster;

WHORL_END

#endif
