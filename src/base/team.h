/* One piece of work done by a team: a single thread on the CPU, a warp on the GPU.
 *
 * Every member runs the same code, with its own copy of the local variables. WH_TEAM_FOR deals a
 * loop out among them, always the same way. Memory that they share must not be read by one and
 * changed by another without wh_team_sync between. Sums are of integers, so that the result does
 * not depend on the size of the team. */
#ifndef WH_BASE_TEAM_H
#define WH_BASE_TEAM_H

#include <stdbool.h>
#include <stdint.h>

#include "base/dual.h"

#ifdef __CUDACC__
#include "base/team.cuh"
#else

#define WH_TEAM_SIZE 1
#define WH_TEAM_MEMBER 0
#define WH_VECTOR_LOOP _Pragma("omp simd")
#define WH_ROLLED_LOOP

static inline void wh_team_sync(void)
{
}

static inline int wh_team_sum(int value)
{
    return value;
}

static inline uint64_t wh_team_max(uint64_t value)
{
    return value;
}

/* The first member for which it holds, or WH_TEAM_SIZE. */
static inline int wh_team_first(bool holds)
{
    return !holds;
}

/* Into rising order; no two may be equal. `spare` has room for as many keys. It syncs before and
 * after. */
void wh_team_sort(uint64_t *keys, uint64_t *spare, int count);

#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name. */
#define WH_TEAM_FOR(i, count)                                                                      \
    WH_ROLLED_LOOP for (int i = WH_TEAM_MEMBER; i < (count); i += WH_TEAM_SIZE)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
