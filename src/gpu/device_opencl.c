#include "gpu/opencl.h"

#include <stdio.h>

enum {
    MAX_PLATFORMS = 16
};

static bool take_first(const cl_platform_id *platforms, cl_uint count, cl_device_type kind,
                       wh_opencl *opencl)
{
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        if (clGetDeviceIDs(platforms[i], kind, 1, &opencl->device, NULL) == CL_SUCCESS) {
            opencl->platform = platforms[i];
            return true;
        }
    }
    return false;
}

/* Chooses the first GPU, or else the first device of any kind, and starts nothing on it. */
static whorl_status find_device(wh_opencl *opencl, whorl_error *error)
{
    *opencl = (wh_opencl){.name = "the OpenCL device"};
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS || count == 0)
        return wh_fail(error, WHORL_ERR_DEVICE,
                       "no OpenCL platform: install the GPU's OpenCL driver, or PoCL for the CPU");
    if (!take_first(platforms, count, CL_DEVICE_TYPE_GPU, opencl) &&
        !take_first(platforms, count, CL_DEVICE_TYPE_ALL, opencl))
        return wh_fail(error, WHORL_ERR_DEVICE,
                       "no OpenCL device: the installed drivers find none");
    clGetDeviceInfo(opencl->device, CL_DEVICE_NAME, sizeof opencl->name, opencl->name, NULL);
    return WHORL_OK;
}

whorl_status wh_opencl_present(char name[WH_DEVICE_NAME_SIZE], whorl_error *error)
{
    wh_opencl opencl;
    WH_TRY(find_device(&opencl, error));
    snprintf(name, WH_DEVICE_NAME_SIZE, "%s", opencl.name);
    return WHORL_OK;
}

whorl_status wh_opencl_open(wh_opencl *opencl, whorl_error *error)
{
    WH_TRY(find_device(opencl, error));
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)opencl->platform, 0};
    cl_int code;
    opencl->context = clCreateContext(properties, 1, &opencl->device, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        opencl->queue = clCreateCommandQueue(opencl->context, opencl->device, 0, &code);
    return wh_opencl_check(opencl, code, "start", error);
}

void wh_opencl_close(wh_opencl *opencl)
{
    if (opencl->queue) {
        clFinish(opencl->queue);
        clReleaseCommandQueue(opencl->queue);
    }
    if (opencl->context)
        clReleaseContext(opencl->context);
    *opencl = (wh_opencl){0};
}

whorl_status wh_opencl_check(const wh_opencl *opencl, cl_int code, const char *verb,
                             whorl_error *error)
{
    if (code == CL_SUCCESS)
        return WHORL_OK;
    const bool full = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY ||
                      code == CL_INVALID_BUFFER_SIZE;
    return wh_fail(error, WHORL_ERR_DEVICE, "%s: cannot %s: %sOpenCL error %d", opencl->name, verb,
                   full ? "too little memory, " : "", (int)code);
}
