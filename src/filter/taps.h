/* A kernel in the form in which it is applied: in floats, already turned, and split into row and
 * column passes where that saves work.
 *
 * A sum starts at zero and takes its products by fused multiply-adds, in the order in which the
 * weights are stored. Every version keeps to that, and so gives the same result. */
#ifndef WH_FILTER_TAPS_H
#define WH_FILTER_TAPS_H

#include "base/host_device.h"
#include "whorl/filter.h"

enum {
    WH_MAX_PARTS = 4,
    WH_MAX_LINE = 255, /* taps of one pass; the GPU takes only WHORL_KERNEL_MAX_SIDE */
};

typedef struct wh_taps {
    int width, height;
    /* With no parts, the weights are `height` rows of `width`. Otherwise the kernel is the sum of
     * so many products of a row and a column, and they are all the rows, then all the columns. */
    int parts;
    float weights[WHORL_KERNEL_MAX_SIDE * WHORL_KERNEL_MAX_SIDE];
} wh_taps;

/* The cheapest form of `kernel`. */
void wh_taps_of_kernel(const whorl_kernel *kernel, wh_taps *taps);

/* Multiplies the result by `gain`. */
void wh_taps_scale(wh_taps *taps, double gain);

WH_INLINE int wh_taps_count(const wh_taps *taps)
{
    return taps->parts ? taps->parts * (taps->width + taps->height) : taps->width * taps->height;
}

WH_INLINE const float *wh_taps_row(const wh_taps *taps, int part)
{
    return taps->weights + part * taps->width;
}

WH_INLINE const float *wh_taps_column(const wh_taps *taps, int part)
{
    return taps->weights + taps->parts * taps->width + part * taps->height;
}

#endif
