/* Which work may go to an OpenCL device. */
#ifndef WH_GPU_DEVICE_H
#define WH_GPU_DEVICE_H

#include "whorl/common.h"

WHORL_BEGIN

#define WH_DEVICE_NAME_SIZE 256

/* Names the device, or says why this build or this machine has none. */
whorl_status wh_opencl_present(char name[WH_DEVICE_NAME_SIZE], whorl_error *error);

/* whorl_device_check for work whose only GPU kernels are CUDA's. */
whorl_status wh_device_check_cuda(whorl_device device, whorl_error *error);

WHORL_END

#endif
