/* From the GPUs that a caller names to those that the work is spread over. */
#ifndef WH_GPU_LIST_H
#define WH_GPU_LIST_H

#include "gpu/device.h"
#include "whorl/gpus.h"

WHORL_BEGIN

typedef struct wh_gpu_list {
    int count;
    wh_gpu items[WHORL_MAX_GPUS]; /* one may be here twice */
} wh_gpu_list;

/* Fails as whorl_gpus_check does, and otherwise lists at least one GPU. `wanted` may be NULL. */
whorl_status wh_gpu_list_resolve(const whorl_gpus *wanted, wh_gpu_list *list, whorl_error *error);

WHORL_END

#endif
