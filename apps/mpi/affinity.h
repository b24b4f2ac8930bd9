/* Giving each rank of a host its own GPU and cores. */
#ifndef MPI_AFFINITY_H
#define MPI_AFFINITY_H

#include "whorl/gpus.h"

/* Leaves one GPU visible, by the rank's number on its host: one of those named, if any are, and the
 * list then holds that alone. Call it before MPI_Init, which may start CUDA. */
void choose_gpu(whorl_gpus *named);

/* This rank's part of the cores that it may run on, unless OMP_NUM_THREADS says. Collective. */
int count_own_threads(void);

#endif
