/* Masking and levelling the ridge response on the GPU, to the CPU's bits. */
#ifndef WH_ENHANCE_LEARNED_CUDA_RESPONSE_H
#define WH_ENHANCE_LEARNED_CUDA_RESPONSE_H

#include "enhance/ridges.h"
#include "gpu/stream.h"

WHORL_BEGIN

/* Zeroes the response off the mask, and then does as wh_level. */
whorl_status wh_level_response_cuda(wh_gpu_stream *stream, const wh_ridges *ridges, float faint,
                                    whorl_error *error);

WHORL_END

#endif
