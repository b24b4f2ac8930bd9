/* Global analysis: the distance between ridges that dominates an image. */
#ifndef WH_ENHANCE_ADAPTIVE_PERIOD_H
#define WH_ENHANCE_ADAPTIVE_PERIOD_H

#include "enhance/ridges.h"

/* The peak of the radial histogram of the median-filtered image's spectrum. */
whorl_status wh_global_period(const whorl_image *image, float *period, whorl_error *error);

#endif
