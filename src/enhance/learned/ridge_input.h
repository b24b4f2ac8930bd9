/* What the ridge network sees, as its training fixed it. */
#ifndef WH_ENHANCE_LEARNED_RIDGE_INPUT_H
#define WH_ENHANCE_LEARNED_RIDGE_INPUT_H

#include "image/image.h"

enum {
    WH_INPUT_GREY,
    WH_INPUT_DETAIL, /* the greys less their local mean, at an even contrast */
    WH_INPUT_CHANNELS,
};

/* The values of a wh_batch of this one image. The caller frees them. */
whorl_status wh_ridge_input(const whorl_image *image, int8_t **values, whorl_error *error);

#endif
