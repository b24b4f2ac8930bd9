/* In a build without CUDA. */
#include "enhance/adaptive/cuda/pipeline.h"

#ifndef WHORL_HAS_CUDA
whorl_status wh_adaptive_cuda(wh_gpu_stream *stream, wh_enhance_job *const *jobs, int count,
                              const wh_stage_callback *callback, whorl_error *error)
{
    (void)stream, (void)jobs, (void)count, (void)callback;
    return whorl_device_check(WHORL_DEVICE_CUDA, error);
}
#endif
