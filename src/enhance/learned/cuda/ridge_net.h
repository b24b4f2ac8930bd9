/* The ridge network on the GPU, from the greys to the planes, with one transfer each way. */
#ifndef WH_ENHANCE_LEARNED_CUDA_RIDGE_NET_H
#define WH_ENHANCE_LEARNED_CUDA_RIDGE_NET_H

#include "enhance/learned/ridge_planes.h"
#include "gpu/stream.h"
#include "nn/network.h"

WHORL_BEGIN

/* For an image that needs no tiles. It fills planes that the caller has made. */
whorl_status wh_ridge_net_cuda(const wh_network *network, wh_gpu_stream *stream,
                               const whorl_image *image, const wh_ridge_net_output *output,
                               whorl_error *error);

WHORL_END

#endif
