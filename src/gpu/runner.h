/* Lending a stream to code that knows nothing of who owns the GPU. */
#ifndef WH_GPU_RUNNER_H
#define WH_GPU_RUNNER_H

#include "gpu/stream.h"

/* Work that the CPU does if it is given no stream. It may be called again after it fails. */
typedef whorl_status wh_device_work(void *user, wh_gpu_stream *stream, whorl_error *error);

/* A zeroed one leaves all work to the CPU. */
typedef struct wh_gpu_runner {
    whorl_status (*run)(const void *owner, wh_device_work *work, void *user, whorl_error *error);
    const void *owner;
} wh_gpu_runner;

static inline whorl_status wh_gpu_run(wh_gpu_runner runner, wh_device_work *work, void *user,
                                      whorl_error *error)
{
    return runner.run ? runner.run(runner.owner, work, user, error) : work(user, NULL, error);
}

#endif
