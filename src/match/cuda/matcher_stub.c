/* A build without CUDA has no GPU to open. */
#include "gpu/cuda.h"
#include "match/cuda/matcher.h"

#ifndef WHORL_HAS_CUDA
whorl_status wh_gpu_matcher_open(size_t memory, wh_gpu_matcher **matcher, whorl_error *error)
{
    (void)memory;
    *matcher = NULL;
    return whorl_device_check(WHORL_DEVICE_CUDA, error);
}

void wh_gpu_matcher_close(wh_gpu_matcher *matcher)
{
    (void)matcher;
}
#endif
