#include "gpu/device.h"

#include "gpu/cuda.h"
#include "gpu/stream.h"

whorl_status wh_cuda_find(char name[WH_DEVICE_NAME_SIZE], whorl_error *error)
{
    const char *remedy;
    return wh_cuda_diagnose(name, &remedy, error);
}

#ifndef WHORL_HAS_CUDA
whorl_status wh_cuda_diagnose(char name[WH_DEVICE_NAME_SIZE], const char **remedy,
                              whorl_error *error)
{
    name[0] = '\0';
    *remedy = "install the CUDA toolkit, so that nvcc is on the PATH, and build afresh";
    return wh_fail(error, WHORL_ERR_DEVICE, "no CUDA device: this Whorl was built without CUDA");
}

whorl_status wh_cuda_free_memory(size_t *bytes, whorl_error *error)
{
    *bytes = 0;
    return whorl_device_check(WHORL_DEVICE_CUDA, error);
}

whorl_status wh_gpu_stream_reserve(wh_gpu_stream *lane, size_t gpu, size_t pinned,
                                   whorl_error *error)
{
    (void)lane, (void)gpu, (void)pinned;
    return whorl_device_check(WHORL_DEVICE_CUDA, error);
}

void wh_gpu_stream_close(wh_gpu_stream *lane)
{
    (void)lane;
}
#endif

#ifndef WHORL_HAS_OPENCL
whorl_status wh_opencl_present(char name[WH_DEVICE_NAME_SIZE], whorl_error *error)
{
    name[0] = '\0';
    return wh_fail(error, WHORL_ERR_DEVICE,
                   "no OpenCL device: this Whorl was built without OpenCL");
}
#endif

whorl_status wh_device_check_cuda(whorl_device device, whorl_error *error)
{
    if (device == WHORL_DEVICE_OPENCL)
        return wh_fail(error, WHORL_ERR_DEVICE, "only LBP-TOP runs on OpenCL; use the CPU or CUDA");
    return whorl_device_check(device, error);
}

whorl_status whorl_device_check(whorl_device device, whorl_error *error)
{
    char name[WH_DEVICE_NAME_SIZE];
    switch (device) {
    case WHORL_DEVICE_AUTO:
    case WHORL_DEVICE_CPU:
        return WHORL_OK;
    case WHORL_DEVICE_CUDA:
        return wh_cuda_find(name, error);
    case WHORL_DEVICE_OPENCL:
        return wh_opencl_present(name, error);
    }
    return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no device number %d", (int)device);
}
