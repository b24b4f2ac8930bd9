/* One pass through a network. Every sum is made in the same order (the bias; a fused multiply-add
 * for each ky, kx and input channel, with zeros beyond the edge; the added tensor), so the result
 * is the same to the bit on every device and with any number of threads. */
#ifndef WH_NN_FORWARD_H
#define WH_NN_FORWARD_H

#include "gpu/stream.h"
#include "nn/network.h"
#include "nn/tensor.h"

WHORL_BEGIN

/* The input's sides are multiples of the network's granule. The caller has allocated the outputs,
 * in the shapes of the network's last tensors. */
whorl_status wh_forward_cpu(const wh_network *network, const wh_tensor *input,
                            unsigned cpu_features, int threads, const wh_tensor outputs[WH_OUTPUTS],
                            whorl_error *error);

/* The stream keeps the weights, so it serves no other network. */
whorl_status wh_forward_cuda(const wh_network *network, wh_gpu_stream *stream,
                             const wh_tensor *input, const wh_tensor outputs[WH_OUTPUTS],
                             whorl_error *error);

WHORL_END

#endif
