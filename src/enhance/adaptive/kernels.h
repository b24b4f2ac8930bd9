/* The inner loops of the adaptive front end. Every version gives the same bits. */
#ifndef WH_ENHANCE_ADAPTIVE_KERNELS_H
#define WH_ENHANCE_ADAPTIVE_KERNELS_H

#include <stddef.h>

enum {
    WH_BINS = 8,            /* frequencies along each axis of a window, from zero */
    WH_BASES = 2 * WH_BINS, /* their cosines, then their sines */
    WH_SUM_LANES = 32,      /* long sums are kept in this many parts */
    WH_FILTER_BLOCK = 4,    /* pixels to a side that share a ridge filter */
    WH_HALF_BLOCK = 2 * WH_FILTER_BLOCK,
};

/* Ridge filters are symmetric about their centre, so a tap stands for two pixels. */
typedef struct wh_ridge_tap {
    int offset;
    float weight;
} wh_ridge_tap;

typedef struct wh_enhance_kernels {
    /* The two-level SMQT, in place: values become 0 to 3. */
    void (*quantise)(float *values, int count);

    /* The products of a square patch with each base down and each base across: [down][across].
     * `basis` has `side` rows of WH_BASES, and the cosines are even about the middle row and the
     * sines odd. WH_BINS values past the patch may be read. */
    void (*project)(const float *patch, const float *basis, int side,
                    float products[WH_BASES][WH_BASES]);

    /* In the source each pixel is followed by the one below it, so that two rows of a block lie
     * together. `block` is its upper half in that order, and then its lower half. */
    void (*filter)(const wh_ridge_tap *taps, int count, const float *upper, const float *lower,
                   float block[2][WH_HALF_BLOCK]);
} wh_enhance_kernels;

const wh_enhance_kernels *wh_enhance_kernels_for(unsigned cpu_features);

extern const wh_enhance_kernels wh_enhance_kernels_avx2;

#endif
