/* What the host code of every .cu file needs. */
#ifndef WH_GPU_CUDA_CUH
#define WH_GPU_CUDA_CUH

#include "gpu/device.h"

static inline whorl_status wh_cuda_status(cudaError_t result, whorl_error *error)
{
    if (result == cudaSuccess)
        return WHORL_OK;
    cudaGetLastError(); /* reported here, so it must not fail the next launch too */
    return wh_fail(error, WHORL_ERR_DEVICE, "CUDA: %s", cudaGetErrorString(result));
}

#define WH_CUDA_TRY(call) WH_TRY(wh_cuda_status(call, error))

/* Allocations and launches go to the thread's current GPU. That is the calling program's setting,
 * so it is changed only for a scope. */
class wh_gpu_scope
{
  public:
    explicit wh_gpu_scope(wh_gpu gpu) : wanted(gpu.ordinal), previous(gpu.ordinal)
    {
        cudaGetDevice(&previous);
        if (previous != wanted)
            cudaSetDevice(wanted);
    }

    ~wh_gpu_scope()
    {
        if (previous != wanted)
            cudaSetDevice(previous);
    }

    wh_gpu_scope(const wh_gpu_scope &) = delete;

  private:
    int wanted, previous;
};

#endif
