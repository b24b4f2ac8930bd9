/* The adjustments that treat each pixel by itself. Each makes a new picture. */
#ifndef WH_PICTURE_TONES_H
#define WH_PICTURE_TONES_H

#include "picture/picture.h"

/* As shares of the range. `black` may be above `white`, which reverses the tones. */
typedef struct wh_levels {
    double black, white, gamma;
} wh_levels;

whorl_status wh_set_levels(const whorl_picture *picture, wh_levels levels, whorl_picture **result,
                           whorl_error *error);

/* Levels that leave the share `clip` of the samples beyond each end. */
whorl_status wh_stretch(const whorl_picture *picture, double clip, whorl_picture **result,
                        whorl_error *error);

/* Of a colour picture. Black and white are the least and the most that these weights can give. */
whorl_status wh_mix(const whorl_picture *picture, const double weights[3], whorl_picture **result,
                    whorl_error *error);

#endif
