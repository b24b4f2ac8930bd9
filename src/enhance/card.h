/* The adaptive front end on the card, for a batch of images of any sizes and settings. */
#ifndef WH_ENHANCE_CARD_H
#define WH_ENHANCE_CARD_H

#include "enhance/adaptive.h"
#include "gpu/stream.h"

WHORL_BEGIN

/* One image, at WHORL_PPI, and what is wanted of it. Its result does not depend on the batch. */
typedef struct wh_order {
    const whorl_image *image;
    int step;
    bool latent;

    /* The caller sets one or both, allocated to fit the image, to have them filled. */
    wh_ridges *ridges;
    whorl_image *picture;

    whorl_enhance_info info;
    whorl_error outcome;
} wh_order;

static inline wh_order wh_order_for(const whorl_image *image, const whorl_enhance_options *options)
{
    return (wh_order){.image = image, .step = wh_adaptive_step(options), .latent = options->latent};
}

/* Stops the card after each stage, to see or to time it. A failure of `after` ends the batch. */
typedef struct wh_watch {
    whorl_status (*after)(void *user, wh_stage stage, whorl_error *error);
    void *user;
    /* If set, a run begun on the first order's image. It is brought up to date before each call,
     * and that image's refusal ends the batch. */
    wh_adaptive *first;
} wh_watch;

/* A refusal is left in its order's outcome; a failure is the whole batch's. `watch` may be NULL. */
whorl_status wh_card_enhance(wh_gpu_stream *stream, wh_order *const *orders, int count,
                             const wh_watch *watch, whorl_error *error);

WHORL_END

#endif
