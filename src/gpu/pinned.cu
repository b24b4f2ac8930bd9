#include "gpu/pinned.h"

#include "gpu/cuda.cuh"

whorl_status wh_pinned_allocate(size_t size, uint8_t **bytes, whorl_error *error)
{
    const cudaError_t result = cudaHostAlloc(bytes, size, cudaHostAllocPortable);
    if (result != cudaSuccess)
        *bytes = nullptr;
    return wh_cuda_status(result, error);
}

void wh_pinned_free(uint8_t *bytes)
{
    if (bytes)
        cudaFreeHost(bytes);
}
