/* What synthesis.c shares with its twin on the GPU. */
#ifndef WH_FORMATS_WSQ_SYNTHESIS_COMMON_H
#define WH_FORMATS_WSQ_SYNTHESIS_COMMON_H

#include "formats/wsq/frame.h"

WHORL_BEGIN

enum {
    REACH = WH_WSQ_MAX_TAPS / 4 + 1, /* of a filter, in samples of a half */
    MAX_TERMS = 2 * (2 * REACH + 1),
};

/* Sample 2i, or 2i + 1, of a merge is a sum of terms in samples i + offset of the halves. */
typedef struct wh_wsq_phase {
    int count;
    int halves[MAX_TERMS], offsets[MAX_TERMS];
    float weights[MAX_TERMS];
} wh_wsq_phase;

typedef struct wh_wsq_merging {
    bool even_filters;
    wh_wsq_phase phases[2];
} wh_wsq_merging;

void wh_wsq_plan_merging(const wh_wsq_filters *filters, wh_wsq_merging *merging);

/* Brings `*at` inside a half of `length` merged samples. Returns the sign that it takes, or 0. */
WH_INLINE float wh_wsq_fold(const wh_wsq_merging *merging, int half, int length, int *at)
{
    const int size = (length + !half) / 2;
    if (*at >= 0 && *at < size)
        return 1;
    if (size == 0)
        return 0;
    if (!merging->even_filters) {
        *at = wh_wsq_mirror(2 * *at + half, length) / 2;
        return 1;
    }
    const int turned = (*at % length + length) % length;
    const bool mirrored = turned >= (length + 1) / 2;
    *at = mirrored ? length - 1 - turned : turned;
    if (*at >= size)
        return 0;
    return mirrored && half == WH_WSQ_HIGH ? -1 : 1;
}

WHORL_END

#endif
