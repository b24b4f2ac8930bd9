/* Choosing among a machine's GPUs. */
#ifndef WHORL_GPUS_H
#define WHORL_GPUS_H

#include "whorl/common.h"

WHORL_BEGIN

#define WHORL_MAX_GPUS 16

/* Where work goes if its whorl_device sends it to a GPU. The numbers are CUDA's, from 0, among the
 * GPUs that CUDA_VISIBLE_DEVICES shows. One that is named twice counts as two. An empty list means
 * all that are usable. */
typedef struct whorl_gpus {
    size_t count;
    uint8_t numbers[WHORL_MAX_GPUS];
} whorl_gpus;

/* WHORL_ERR_DEVICE, with the reason, if a GPU that is named cannot be used or, for an empty list,
 * if none can. */
whorl_status whorl_gpus_check(const whorl_gpus *gpus, whorl_error *error);

WHORL_END

#endif
