/* Giving each rank of a host its own card and cores. */
#ifndef MPI_PLACEMENT_H
#define MPI_PLACEMENT_H

/* Leaves one card visible, by the rank's number on its host. Call it before MPI_Init, which may
 * start CUDA. */
void choose_card(void);

/* This rank's part of the cores that it may run on, unless OMP_NUM_THREADS says. Collective. */
int count_own_threads(void);

#endif
