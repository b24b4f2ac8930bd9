/* One pass through a network. Sums are integers and each is scaled by one multiplication, so the
 * result is the same to the bit on every device and with any number of threads. */
#ifndef WH_NN_FORWARD_H
#define WH_NN_FORWARD_H

#include "base/numeric.h"
#include "gpu/stream.h"
#include "nn/network.h"
#include "nn/tensor.h"

WHORL_BEGIN

WH_INLINE uint8_t wh_input_level(int8_t value)
{
    return (uint8_t)(wh_clamp(value, -WH_INPUT_LIMIT, WH_INPUT_LIMIT) + WH_MIDDLE_LEVEL);
}

/* As wh_infer, in one tile, and into outputs that the caller has shaped and allocated. */
whorl_status wh_forward_cpu(const wh_network *network, const wh_batch *input, unsigned cpu_features,
                            int threads, const wh_tensor *outputs, whorl_error *error);

/* The stream keeps the weights, so the network's bytes must outlive it. */
whorl_status wh_forward_cuda(const wh_network *network, wh_gpu_stream *stream,
                             const wh_batch *input, const wh_tensor *outputs, whorl_error *error);

WHORL_END

#endif
