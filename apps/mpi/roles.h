/* Rank 0 runs the command as whorl would, and the others do as it tells them. Both return the exit
 * status, unless they have ended the job. */
#ifndef MPI_ROLES_H
#define MPI_ROLES_H

#include "errands.h"

int lead(workshop *shop, int all_threads, int argc, char **argv);
int follow(workshop *shop);

#endif
