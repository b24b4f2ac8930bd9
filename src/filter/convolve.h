/* Convolution on the CPU, with vector code and threads.
 *
 * It is true convolution: the first weight meets the sample below and to the right. Sides are odd,
 * `out` does not overlap `in`, and `threads` is 0 for every core. The result is the same on any
 * processor and with any number of threads. */
#ifndef WH_FILTER_CONVOLVE_H
#define WH_FILTER_CONVOLVE_H

#include "filter/taps.h"

WHORL_BEGIN

/* A plane of floats, in rows without padding, and where its result goes. */
typedef struct wh_plane_pass {
    const float *in;
    float *out;
    int width, height;
    whorl_border border;
    int threads;
} wh_plane_pass;

/* With `row` across and then `column` down, each of at most WH_MAX_LINE weights. */
whorl_status wh_convolve_separable(const wh_plane_pass *pass, const float *row, int width,
                                   const float *column, int height, whorl_error *error);

typedef struct wh_convolution {
    const whorl_raster *source, *target;
    const wh_taps *taps;
    whorl_border border;
} wh_convolution;

/* How many of `threads` are worth starting. */
int wh_convolve_threads(const wh_convolution *job, int threads);

/* What the call on planes stands on. `features` is wh_cpu_features() or fewer. Fails only for lack
 * of memory. */
whorl_status wh_convolve_raster(const wh_convolution *job, unsigned features, int threads,
                                whorl_error *error);

WHORL_END

#endif
