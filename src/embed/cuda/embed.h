/* Cutting patches and running the embedding network on the GPU, to the CPU's bits. */
#ifndef WH_EMBED_CUDA_EMBED_H
#define WH_EMBED_CUDA_EMBED_H

#include "gpu/stream.h"
#include "nn/network.h"
#include "nn/tensor.h"
#include "template/template.h"

WHORL_BEGIN

/* As wh_cut_patches and then wh_infer, but the output lies in the stream's pinned buffer. */
whorl_status wh_embed_cuda(const wh_network *network, wh_gpu_stream *stream,
                           const whorl_template *features, int first, int count, wh_tensor *output,
                           whorl_error *error);

WHORL_END

#endif
