#include "gpu/device.h"

#include "whorl/gpus.h"

whorl_status wh_gpu_find(wh_gpu gpu, char name[WH_DEVICE_NAME_SIZE], whorl_error *error)
{
    const char *remedy;
    return wh_gpu_diagnose(gpu, name, &remedy, error);
}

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
        return whorl_gpus_check(NULL, error);
    case WHORL_DEVICE_OPENCL:
        return wh_opencl_present(name, error);
    }
    return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no device number %d", (int)device);
}
