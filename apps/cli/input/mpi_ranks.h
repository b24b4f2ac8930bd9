/* The other ranks of whorl-mpi, as a command sees them. Commands run on the root alone, which is
 * therefore the only one to print or to write to the database. */
#ifndef CLI_MPI_RANKS_H
#define CLI_MPI_RANKS_H

#include "whorl/whorl.h"

typedef struct mpi_ranks {
    whorl_cluster cluster;
    whorl_delegate extracting;
    int own_threads; /* these two are the root's */
    whorl_gpus own_gpus;

    /* These two have the others join the collective call that the root must make next. */
    void (*announce_opening)(struct mpi_ranks *self);
    whorl_status (*announce_search)(const whorl_probe_input *const *probes, size_t count,
                                    bool together, whorl_error *error);
} mpi_ranks;

#endif
