/* A pass whose input and outputs are on the GPU, for callers with kernels of their own around it.
 */
#ifndef WH_NN_CUDA_FORWARD_CUH
#define WH_NN_CUDA_FORWARD_CUH

#include "nn/forward.h"

/* The bytes of scratch that a batch of this shape needs. */
size_t wh_forward_scratch(const wh_network *network, const wh_batch *input);

/* As wh_forward_cuda, but it only puts the work on the stream, which is open and in scope. The
 * scratch is aligned to 16 bytes. */
whorl_status wh_forward_launch(const wh_network *network, wh_gpu_stream *stream,
                               const wh_batch *input, const wh_tensor *outputs, uint8_t *scratch,
                               whorl_error *error);

#endif
