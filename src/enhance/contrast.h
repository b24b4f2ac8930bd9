/* Local contrast: where there is any, and evening it out. */
#ifndef WH_ENHANCE_CONTRAST_H
#define WH_ENHANCE_CONTRAST_H

#include "enhance/ridges.h"

/* Sets the mask to the cells worth analysing: those that are neither flat nor on a lone stroke.
 * WHORL_ERR_POOR if the whole image is flat. */
whorl_status wh_mask_by_contrast(const whorl_image *image, bool latent, wh_ridges *ridges,
                                 whorl_error *error);

/* How much darker each pixel is than its surroundings, levelled as by wh_level. */
whorl_status wh_ridge_detail(const whorl_image *image, float period, wh_plane *detail,
                             whorl_error *error);

/* Scales waves to an amplitude near 1 everywhere, except those weaker than `faint`. */
whorl_status wh_level(wh_plane *waves, float period, float faint, whorl_error *error);

static inline whorl_status wh_fail_flat(whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_POOR, "no ridges: the image is blank or has no detail");
}

#endif
