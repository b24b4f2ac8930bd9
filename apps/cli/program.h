/* From the command line to the exit status. */
#ifndef CLI_PROGRAM_H
#define CLI_PROGRAM_H

#include "cli/input/mpi_ranks.h"

void keep_freed_memory(void);

/* `ranks` is NULL for a process that works alone. It reorders `argv`. */
int run_program(int argc, char **argv, mpi_ranks *ranks);

#endif
