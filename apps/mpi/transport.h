/* Messages between the ranks. If one cannot be delivered, MPI ends the whole job. */
#ifndef MPI_TRANSPORT_H
#define MPI_TRANSPORT_H

#include "whorl/cluster.h"

enum {
    ROOT_RANK = 0
};

int transport_rank(void);
int transport_size(void);
whorl_cluster transport_cluster(void);

/* Says why, and ends every rank. */
_Noreturn void transport_abandon(const whorl_error *cause);

/* From the root to all. Those who wait long for it leave their cores to others. */
void transport_broadcast(void *data, size_t size);

void transport_send(int rank, const whorl_bytes *message);

/* The caller frees it. */
whorl_bytes transport_receive(int rank);

/* Zeroed memory, or the end of the job: a rank cannot drop out of an exchange. */
void *transport_allocate(size_t count, size_t size);

#endif
