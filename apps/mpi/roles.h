/* Rank 0 runs the command as whorl would, and the others do as it tells them. Both return the exit
 * status, unless they have ended the job. */
#ifndef MPI_ROLES_H
#define MPI_ROLES_H

#include "mpi/tasks.h"

int run_root(rank_state *state, int all_threads, int argc, char **argv);
int run_worker(rank_state *state);

#endif
