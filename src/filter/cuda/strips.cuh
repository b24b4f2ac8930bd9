/* The GPU's fast way, for small kernels on one channel of bytes or floats. */
#ifndef WH_FILTER_CUDA_STRIPS_CUH
#define WH_FILTER_CUDA_STRIPS_CUH

#include "filter/convolve.h"

/* False, with nothing queued, if the job is not of that kind, or too small to gain. */
bool wh_queue_strips(const wh_convolution &job, cudaStream_t stream);

#endif
