/* The successive mean quantisation transform, which undoes any gain and bias of the sensor. */
#ifndef WH_ENHANCE_ADAPTIVE_SMQT_H
#define WH_ENHANCE_ADAPTIVE_SMQT_H

#include "image/image.h"

/* Splits the pixels at their mean, then each half at its own, eight times over: one bit each. */
whorl_status wh_smqt(const whorl_image *image, whorl_image **result, whorl_error *error);

#endif
