/* An OpenCL device, and programs built for it. Only for files named *_opencl.c, which a build
 * without OpenCL leaves out. */
#ifndef WH_GPU_OPENCL_H
#define WH_GPU_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "base/error.h"
#include "gpu/device.h"

typedef struct wh_opencl {
    cl_platform_id platform;
    cl_device_id device;
    char name[WH_DEVICE_NAME_SIZE];
    cl_context context;
    cl_command_queue queue; /* in order */
} wh_opencl;

/* Finds and starts it. Close it even after a failure. */
whorl_status wh_opencl_open(wh_opencl *opencl, whorl_error *error);
void wh_opencl_close(wh_opencl *opencl);

/* WHORL_ERR_DEVICE, "DEVICE: cannot VERB: cause", unless `code` is CL_SUCCESS. */
whorl_status wh_opencl_check(const wh_opencl *opencl, cl_int code, const char *verb,
                             whorl_error *error);

/* Takes the compiled form from the disk cache, or else compiles and leaves it there. */
whorl_status wh_opencl_build(const wh_opencl *opencl, const char *source, cl_program *program,
                             whorl_error *error);

#endif
