/* Sharing the GPU among threads. */
#ifndef WH_ENHANCE_EXTRACTOR_H
#define WH_ENHANCE_EXTRACTOR_H

#include "enhance/adaptive/cuda/pipeline.h"
#include "enhance/extractor_run.h"
#include "enhance/pinned_pool.h"

/* WHORL_ERR_DEVICE, with the reason, if it found no GPU. The calls below need one. */
whorl_status wh_extractor_check(const whorl_extractor *extractor, whorl_error *error);

wh_pinned_pool *wh_extractor_pool(const whorl_extractor *extractor);

/* Waits for a stream, which is the caller's alone until it is given back. */
wh_gpu_stream *wh_extractor_acquire(whorl_extractor *extractor);
void wh_extractor_release(whorl_extractor *extractor, wh_gpu_stream *stream);

/* Runs the job in a batch with those of other threads, and returns its outcome. */
whorl_status wh_extractor_submit(whorl_extractor *extractor, wh_enhance_job *job,
                                 whorl_error *error);

/* Likewise, but alone and on the calling thread. */
whorl_status wh_extractor_submit_staged(whorl_extractor *extractor, wh_enhance_job *job,
                                        const wh_stage_callback *callback, whorl_error *error);

#endif
