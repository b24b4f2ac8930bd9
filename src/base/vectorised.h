/* Marks a function whose plain loops the compiler turns into vector code. It is compiled for AVX2
 * and AVX-512 as well, and the loader picks. All give the same bits, since no multiply is fused
 * with an add and no sum is reordered. */
#ifndef WH_BASE_VECTORISED_H
#define WH_BASE_VECTORISED_H

#include <limits.h> /* which says whether the C library is glibc */

#include "base/cpu.h"

#if WH_X86 && defined(__GLIBC__) && !defined(__clang__)
#define WH_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default"), flatten))
#else
#define WH_VECTORISED
#endif

#endif
