#include "base/cuda.h"

#include <stdio.h>

whorl_status wh_cuda_find(char name[WH_DEVICE_NAME_SIZE], whorl_error *error)
{
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return wh_fail(error, WHORL_ERR_DEVICE, "no CUDA device: no NVIDIA driver is installed");
    cudaDeviceProp card;
    const cudaError_t result = cudaGetDeviceProperties(&card, 0);
    if (result != cudaSuccess)
        return wh_fail(error, WHORL_ERR_DEVICE, "no CUDA device: %s", cudaGetErrorString(result));
    snprintf(name, WH_DEVICE_NAME_SIZE, "%s", card.name);
    return WHORL_OK;
}

whorl_status wh_cuda_free_memory(size_t *bytes, whorl_error *error)
{
    size_t total = 0;
    return wh_cuda_status(cudaMemGetInfo(bytes, &total), error);
}
