/* Growing a seed into all the pairs that one bent alignment explains. */
#ifndef WH_MATCH_PAIRING_H
#define WH_MATCH_PAIRING_H

#include "match/cluster.h"

enum {
    WH_UNPAIRED = -1,
    WH_MAX_OPTIONS = 3,
};

/* The print's minutiae that one of the probe's might still pair with. */
typedef struct wh_options {
    int count;
    int partner[WH_MAX_OPTIONS];
    float merit[WH_MAX_OPTIONS]; /* the log odds of the pair, but for its distance */
} wh_options;

typedef struct wh_pairing {
    const whorl_probe *probe;
    wh_descriptors print;
    wh_spline spline;
    int *probe_partner, *print_partner; /* by minutia, or WH_UNPAIRED */
    wh_options *options;
    float *seed_similarities;
    int pair_count;
    float log_odds; /* summed over the pairs: one finger against chance */
} wh_pairing;

WH_DEVICE_FN void wh_pairing_lay_out(wh_pairing *pairing, const whorl_probe *probe,
                                     const wh_descriptors *print, wh_bump *bump);

/* Replaces what the pairing held. */
WH_DEVICE_FN void wh_pairing_grow(wh_pairing *pairing, const wh_seed *seed, float slack);

/* How far the probe is turned, before it is bent. */
WH_INLINE uint8_t wh_pairing_rotation(const wh_pairing *pairing)
{
    return wh_angle_of(pairing->spline.rigid.to.cos, -pairing->spline.rigid.to.sin);
}

/* The direction of one of the probe's minutiae, once bent onto the print. */
WH_DEVICE_FN uint8_t wh_pairing_direction(const wh_pairing *pairing, int number);

#endif
