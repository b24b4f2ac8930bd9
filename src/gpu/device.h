/* Finding a GPU, or an OpenCL device. */
#ifndef WH_GPU_DEVICE_H
#define WH_GPU_DEVICE_H

#include "base/error.h"

WHORL_BEGIN

#define WH_DEVICE_NAME_SIZE 256

/* One of the GPUs that CUDA shows. Whatever holds memory or streams says on which. */
typedef struct wh_gpu {
    int ordinal;
} wh_gpu;

#define WH_FIRST_GPU ((wh_gpu){0})

/* How many CUDA shows, usable or not. */
int wh_gpu_count(void);

/* Whether the same kernels run on both, and any process may use either. It starts neither. */
bool wh_gpus_alike(wh_gpu first, wh_gpu second);

/* Names the GPU if it can run this build's kernels, or says why not. The second also says what to
 * do about that. */
whorl_status wh_gpu_find(wh_gpu gpu, char name[WH_DEVICE_NAME_SIZE], whorl_error *error);
whorl_status wh_gpu_diagnose(wh_gpu gpu, char name[WH_DEVICE_NAME_SIZE], const char **remedy,
                             whorl_error *error);

whorl_status wh_gpu_free_memory(wh_gpu gpu, size_t *bytes, whorl_error *error);

/* Names the device, or says why this build or this machine has none. */
whorl_status wh_opencl_present(char name[WH_DEVICE_NAME_SIZE], whorl_error *error);

/* whorl_device_check for work whose only GPU kernels are CUDA's. */
whorl_status wh_device_check_cuda(whorl_device device, whorl_error *error);

WHORL_END

#endif
