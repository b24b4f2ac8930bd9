/* Which work may go to an OpenCL device. */
#ifndef WH_BASE_DEVICE_H
#define WH_BASE_DEVICE_H

#include "whorl/common.h"

/* WHORL_ERR_DEVICE, with the reason, if this build or this machine has no such device. */
whorl_status wh_opencl_present(whorl_error *error);

/* whorl_device_check for work whose only GPU kernels are CUDA's. */
whorl_status wh_device_check_cuda(whorl_device device, whorl_error *error);

#endif
