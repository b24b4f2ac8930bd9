/* Work that gives the same result on the GPU as on the CPU, on whichever the options allow. */
#ifndef WH_ENHANCE_EXTRACTOR_RUN_H
#define WH_ENHANCE_EXTRACTOR_RUN_H

#include "gpu/runner.h"
#include "whorl/enhance.h"

/* Does the work on the GPU if the options have an extractor that found one, unless they ask for the
 * CPU. If the GPU fails and nobody asked for it, the CPU steps in. */
whorl_status wh_extractor_run(const whorl_enhance_options *options, wh_device_work *work,
                              void *user, whorl_error *error);

/* It works in that way, and borrows the options. */
wh_gpu_runner wh_extractor_runner(const whorl_enhance_options *options);

#endif
