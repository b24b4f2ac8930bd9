/* Code written for a warp: 32 lanes on the GPU, and a single lane on the CPU.
 *
 * Every lane runs the same code, with its own copy of the local variables. WH_WARP_FOR deals a
 * loop out among them, always the same way. Memory that they share must not be read by one and
 * changed by another without wh_warp_sync between. Sums are of integers, so that the result does
 * not depend on the size of the warp. */
#ifndef WH_GPU_WARP_H
#define WH_GPU_WARP_H

#include <stdbool.h>
#include <stdint.h>

#include "base/host_device.h"

#ifdef __CUDACC__
#include "gpu/warp.cuh"
#else

#define WH_WARP_SIZE 1
#define WH_WARP_LANE 0
#define WH_VECTOR_LOOP _Pragma("omp simd")
#define WH_ROLLED_LOOP

static inline void wh_warp_sync(void)
{
}

static inline int wh_warp_sum(int value)
{
    return value;
}

static inline uint64_t wh_warp_max(uint64_t value)
{
    return value;
}

/* The first lane for which it holds, or WH_WARP_SIZE. */
static inline int wh_warp_first(bool holds)
{
    return !holds;
}

/* Into rising order; no two may be equal. `spare` has room for as many keys. It syncs before and
 * after. */
void wh_warp_sort(uint64_t *keys, uint64_t *spare, int count);

#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name. */
#define WH_WARP_FOR(i, count)                                                                      \
    WH_ROLLED_LOOP for (int i = WH_WARP_LANE; i < (count); i += WH_WARP_SIZE)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
