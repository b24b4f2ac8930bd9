/* The GPU's measured limits, in bytes a second. */
#ifndef BENCH_CEILINGS_H
#define BENCH_CEILINGS_H

#include "whorl/common.h"

WHORL_BEGIN

typedef struct gpu_ceilings {
    double read; /* of its own memory, by a kernel */
    double copy; /* from pinned host memory */
} gpu_ceilings;

whorl_status measure_gpu(gpu_ceilings *ceilings, whorl_error *error);

WHORL_END

#endif
