/* Timing filters whose images are already on the GPU. */
#ifndef BENCH_FILTER_CUDA_H
#define BENCH_FILTER_CUDA_H

#include "whorl/filter.h"

WHORL_BEGIN

/* Copies `image` to the GPU, and gives the seconds that each of many queued calls takes. */
whorl_status time_resident(const whorl_filter *filter, const whorl_raster *image, double *seconds,
                           whorl_error *error);

/* Bytes read and written a second, by a copy far larger than the cache. */
whorl_status measure_copy(double *rate, whorl_error *error);

WHORL_END

#endif
