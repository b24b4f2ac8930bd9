/* The adaptive front end on the GPU, for a batch of images of any sizes and settings. */
#ifndef WH_ENHANCE_ADAPTIVE_CUDA_PIPELINE_H
#define WH_ENHANCE_ADAPTIVE_CUDA_PIPELINE_H

#include "enhance/adaptive/adaptive.h"
#include "gpu/stream.h"

WHORL_BEGIN

/* One image, at WHORL_PPI, and what is wanted of it. Its result does not depend on the batch. */
typedef struct wh_enhance_job {
    const whorl_image *image;
    int step;
    bool latent;

    /* The caller sets one or both, allocated to fit the image, to have them filled. */
    wh_ridges *ridges;
    whorl_image *picture;

    whorl_enhance_info info;
    whorl_error outcome;
} wh_enhance_job;

static inline wh_enhance_job wh_enhance_job_for(const whorl_image *image,
                                                const whorl_enhance_options *options)
{
    return (wh_enhance_job){
        .image = image, .step = wh_adaptive_step(options), .latent = options->latent};
}

/* Stops the GPU after each stage, to see or to time it. A failure of `after` ends the batch. */
typedef struct wh_stage_callback {
    whorl_status (*after)(void *user, wh_stage stage, whorl_error *error);
    void *user;
    /* If set, a run begun on the first job's image. It is brought up to date before each call,
     * and that image's refusal ends the batch. */
    wh_adaptive *first;
} wh_stage_callback;

/* A refusal is left in its job's outcome; a failure is the whole batch's. `callback` may be NULL.
 */
whorl_status wh_adaptive_cuda(wh_gpu_stream *stream, wh_enhance_job *const *jobs, int count,
                              const wh_stage_callback *callback, whorl_error *error);

WHORL_END

#endif
