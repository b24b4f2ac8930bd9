/* The dominant wave in one window of an image. */
#ifndef WH_ENHANCE_ADAPTIVE_SPECTRUM_H
#define WH_ENHANCE_ADAPTIVE_SPECTRUM_H

#include "enhance/adaptive/kernels.h"
#include "enhance/plane.h"
#include "enhance/ridges.h"

enum {
    WH_WINDOW_MAX_SIDE = 5 * WH_MAX_PERIOD + 1
};

/* A Fourier transform, with the Hamming window folded in, of only the band where ridges lie. */
typedef struct wh_fourier_window {
    int side;
    float bin_frequency; /* cycles per pixel */
    float basis[WH_WINDOW_MAX_SIDE][WH_BASES];
    float gain[WH_BINS]; /* the spectrum of the window itself */
    const wh_enhance_kernels *simd;
} wh_fourier_window;

typedef struct wh_wave {
    float flow_cos, flow_sin; /* of twice the direction of its crests */
    float period;
    float quality; /* Q: 0 without a peak, 2 for a pure wave */
} wh_wave;

/* A window `periods` wide, at most 5, that sees waves from about 0.6 to 2 times `period`. */
void wh_window_init(wh_fourier_window *window, float period, float periods);

wh_wave wh_dominant_wave(const wh_fourier_window *window, const wh_plane *detail, int x, int y);

#endif
