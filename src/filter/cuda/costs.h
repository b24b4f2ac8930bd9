/* Whether a convolution is done sooner on a GPU. */
#ifndef WH_FILTER_CUDA_COSTS_H
#define WH_FILTER_CUDA_COSTS_H

#include "filter/convolve.h"

/* Counts the transfers, and starting the GPU unless it is `started`. Asks the GPU nothing, since
 * that alone takes longer than most jobs. */
bool wh_gpu_is_faster(const wh_convolution *job, unsigned features, int threads, bool started);

#endif
