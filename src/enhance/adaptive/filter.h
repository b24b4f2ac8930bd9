/* Filtering each part of an image with a kernel tuned to its flow and period. */
#ifndef WH_ENHANCE_ADAPTIVE_FILTER_H
#define WH_ENHANCE_ADAPTIVE_FILTER_H

#include "enhance/ridges.h"

typedef enum wh_kernel_shape {
    WH_KERNEL_MATCHED, /* one period square, with a cosine taper along the ridge */
    WH_KERNEL_LONG,    /* a Gabor kernel drawn out along the ridge, to close pores and creases */
} wh_kernel_shape;

/* Sets the response, which may also be the source. A wave that fits passes with gain 1. */
whorl_status wh_filter(const wh_plane *source, wh_kernel_shape shape, int threads,
                       wh_ridges *ridges, whorl_error *error);

#endif
