/* The screen as a CUDA kernel. */
#ifndef WH_SCREEN_CUDA_KERNEL_CUH
#define WH_SCREEN_CUDA_KERNEL_CUH

#include "gpu/cuda.cuh"
#include "screen/kernel.h"

/* Queues wh_screen_prints on `stream`. Every pointer, those in `prints` too, is the device's. */
whorl_status wh_screen_prints_cuda(const wh_panel *panel, wh_sketches prints, uint16_t *scores,
                                   cudaStream_t stream, whorl_error *error);

#endif
