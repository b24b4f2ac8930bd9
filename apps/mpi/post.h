/* Messages between the ranks. If one cannot be delivered, MPI ends the whole job. */
#ifndef MPI_POST_H
#define MPI_POST_H

#include "whorl/cluster.h"

enum {
    LEADER = 0
};

int post_rank(void);
int post_size(void);
whorl_cluster post_cluster(void);

/* Says why, and ends every rank. */
_Noreturn void post_abandon(const whorl_error *cause);

/* From the leader to all. Those who wait long for it leave their cores to others. */
void post_broadcast(void *data, size_t size);

void post_send(int rank, const whorl_bytes *message);

/* The caller frees it. */
whorl_bytes post_receive(int rank);

/* Zeroed memory, or the end of the job: a rank cannot drop out of an exchange. */
void *post_allocate(size_t count, size_t size);

#endif
