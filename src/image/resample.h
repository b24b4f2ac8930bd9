/* Changing an image's size. */
#ifndef WH_IMAGE_RESAMPLE_H
#define WH_IMAGE_RESAMPLE_H

#include "image/image.h"

WHORL_BEGIN

/* The same scene on another grid, anti-aliased, with its resolution scaled to suit. The edges stay
 * put: the centre of new pixel x lies at (x + 0.5) * old width / new width - 0.5. */
whorl_status wh_image_resample(const whorl_image *image, int width, int height,
                               whorl_image **result, whorl_error *error);

/* Along one axis, new pixel i is a weighted sum of `taps` old ones from first[i] onward. */
typedef struct wh_axis_filter {
    int taps;
    int *first;
    float *weights;
} wh_axis_filter;

/* The filter from one length to another. The caller gives it its taps, and room for the rest. */
int wh_axis_taps(int from, int to);
void wh_fill_axis_filter(int from, int to, const wh_axis_filter *filter);

WHORL_END

#endif
