/* Global analysis: the distance between ridges that dominates an image. */
#ifndef WH_ENHANCE_ADAPTIVE_PERIOD_H
#define WH_ENHANCE_ADAPTIVE_PERIOD_H

#include "image/image.h"

/* The range searched, in pixels at WHORL_PPI. */
enum {
    WH_MIN_PERIOD = 5,
    WH_MAX_PERIOD = 20
};

/* The peak of the radial histogram of the median-filtered image's spectrum. */
whorl_status wh_global_period(const whorl_image *image, float *period, whorl_error *error);

#endif
