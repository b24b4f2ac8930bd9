/* The inner loops of convolution. They work on rows of floats, with a pixel's channels side by
 * side, so that the taps of one channel lie `step` apart. */
#ifndef WH_FILTER_CONVOLVE_ROWS_H
#define WH_FILTER_CONVOLVE_ROWS_H

#include "filter/taps.h"

/* `across` and `down` may work on to the end of a block of so many samples. */
enum {
    WH_ROW_BLOCK = 128
};

typedef struct wh_row_kernels {
    void (*widen)(const void *in, whorl_depth depth, int count, float *out);

    /* One part's pass along a row. */
    void (*across)(const float *in, const float *weights, int width, int step, int count,
                   float *out);

    /* Two rows of the result from `taps->height + 1` rows, which share most of their loads.
     * For a split kernel a row holds what `across` made of it, and its parts lie `step` apart. */
    void (*down)(const float *const *rows, const wh_taps *taps, int step, int count, float *upper,
                 float *lower);

    void (*narrow)(const float *in, whorl_depth depth, int count, void *out);
} wh_row_kernels;

const wh_row_kernels *wh_row_kernels_for(unsigned features);

extern const wh_row_kernels wh_row_kernels_c, wh_row_kernels_avx2, wh_row_kernels_avx512;

#endif
