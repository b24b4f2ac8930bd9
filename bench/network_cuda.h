/* The parts of network.c that need CUDA. */
#ifndef BENCH_NETWORK_CUDA_H
#define BENCH_NETWORK_CUDA_H

#include "nn/forward.h"

WHORL_BEGIN

/* The best time of a pass whose input and outputs are on the GPU, when passes take so many
 * streams in turn. The outputs give only shapes. */
whorl_status time_resident_pass(const wh_network *network, const wh_batch *input,
                                const wh_tensor *outputs, int streams, double *seconds,
                                whorl_error *error);

/* Products a second, when the tensor cores do nothing but the kernel's instruction. */
whorl_status measure_tensor_cores(double *rate, whorl_error *error);

WHORL_END

#endif
