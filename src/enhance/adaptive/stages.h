/* The adaptive front end's own stages, in order. Each has a file of its name. */
#ifndef WH_ENHANCE_ADAPTIVE_STAGES_H
#define WH_ENHANCE_ADAPTIVE_STAGES_H

#include "enhance/adaptive/spectrum.h"
#include "enhance/ridges.h"

/* The successive mean quantisation transform, which undoes any gain and bias of the sensor. It
 * splits the pixels at their mean, then each half at its own, eight times over: one bit each. */
whorl_status wh_smqt(const whorl_image *image, whorl_image **result, whorl_error *error);

/* The period that dominates: the peak of the radial histogram of the median-filtered image's
 * spectrum. */
whorl_status wh_global_period(const whorl_image *image, float *period, whorl_error *error);

#define WH_WINDOW_PERIODS 3.3f /* k: the side of the first window tried */

/* The dominant wave around each cell, for the caller to free; those off the mask have quality 0. */
whorl_status wh_local_waves(const wh_plane *detail, const wh_ridges *ridges, int threads,
                            wh_wave **waves, whorl_error *error);

/* Sets flow and period everywhere. The clarity becomes a first estimate, for segmentation: high
 * where the waves are pure and agree with their neighbours. The flow's weight goes
 * with its square. */
whorl_status wh_smooth_waves(const wh_wave *waves, int threads, wh_ridges *ridges,
                             whorl_error *error);

/* Narrows the mask to the sizeable regions of high clarity, and fills their small holes.
 * WHORL_ERR_POOR if nothing is left, or only ruled lines. */
whorl_status wh_segment(wh_ridges *ridges, bool latent, whorl_error *error);

typedef enum wh_kernel_shape {
    WH_KERNEL_MATCHED, /* one period square, with a cosine taper along the ridge */
    WH_KERNEL_LONG,    /* a Gabor kernel drawn out along the ridge, to close pores and creases */
} wh_kernel_shape;

/* Filters each part with a kernel tuned to its flow and period.
 * Sets the response, which may also be the source. A wave that fits passes with gain 1. */
whorl_status wh_filter(const wh_plane *source, wh_kernel_shape shape, int threads,
                       wh_ridges *ridges, whorl_error *error);

/* Sets the clarity from the local correlation between the response and the image's detail. */
whorl_status wh_measure_clarity(const wh_plane *detail, wh_ridges *ridges, whorl_error *error);

#endif
