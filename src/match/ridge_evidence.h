/* Comparing the ridges themselves, once the minutiae have aligned two prints. */
#ifndef WH_MATCH_RIDGE_EVIDENCE_H
#define WH_MATCH_RIDGE_EVIDENCE_H

#include "match/evidence.h"

/* One sample of the probe against the print's cell under it. */
typedef struct wh_reading {
    float weight;
    int phase_gap;
} wh_reading;

typedef struct wh_ridge_work {
    float *x, *y;   /* where the sample grid lands */
    float *to_pair; /* the squared distance from there to the nearest pair */
    wh_reading *readings;
} wh_ridge_work;

WH_DEVICE_FN void wh_ridge_work_lay_out(wh_ridge_work *work, const wh_sample_grid *sample_grid,
                                        wh_bump *bump);

/* After wh_weigh_minutiae, fills in the terms that need both maps; without them they are 0. */
WH_DEVICE_FN void wh_weigh_ridges(const wh_pairing *pairing, const wh_ridge_work *work,
                                  wh_evidence *evidence);

#endif
