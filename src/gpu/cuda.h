/* Finding the GPU. */
#ifndef WH_GPU_CUDA_H
#define WH_GPU_CUDA_H

#include "base/error.h"
#include "gpu/device.h"

WHORL_BEGIN

/* Names the first visible GPU if it can run this build's kernels, or says why not. The second also
 * says what to do about that. */
whorl_status wh_cuda_find(char name[WH_DEVICE_NAME_SIZE], whorl_error *error);
whorl_status wh_cuda_diagnose(char name[WH_DEVICE_NAME_SIZE], const char **remedy,
                              whorl_error *error);

/* How many bytes of that GPU are free. */
whorl_status wh_cuda_free_memory(size_t *bytes, whorl_error *error);

WHORL_END

#ifdef __CUDACC__
static inline whorl_status wh_cuda_status(cudaError_t result, whorl_error *error)
{
    if (result == cudaSuccess)
        return WHORL_OK;
    cudaGetLastError(); /* reported here, so it must not fail the next launch too */
    return wh_fail(error, WHORL_ERR_DEVICE, "CUDA: %s", cudaGetErrorString(result));
}

#define WH_CUDA_TRY(call) WH_TRY(wh_cuda_status(call, error))
#endif

#endif
