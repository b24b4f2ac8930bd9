#ifndef WH_SUPPORT_GPU_H
#define WH_SUPPORT_GPU_H

/* Skips the calling test, with the reason, if there is no CUDA device. scripts/gpu-tests runs every
 * program that links this. */
void require_gpu(void);

#endif
