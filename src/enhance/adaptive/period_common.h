/* What period.c shares with its twin on the GPU. */
#ifndef WH_ENHANCE_ADAPTIVE_PERIOD_COMMON_H
#define WH_ENHANCE_ADAPTIVE_PERIOD_COMMON_H

#include <stdlib.h>

#include "base/numeric.h"
#include "enhance/adaptive/stages.h"

/* The spectra of tiles are summed, so that time is linear in the area and memory is fixed.
 * Ring r holds the waves of period TILE / r. */
enum {
    TILE = 256,
    SMOOTHING = 2, /* rings each way */
    FIRST_RING = TILE / WH_MAX_PERIOD + 1,
    LAST_RING = TILE / WH_MIN_PERIOD,
    RINGS = LAST_RING + SMOOTHING + 2,
};

static const float USUAL_PERIOD = 9.5f;
static const float PERIOD_SPREAD = 0.45f; /* standard deviation of its logarithm */

WH_INLINE uint8_t least(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

WH_INLINE uint8_t most(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

WH_INLINE uint8_t middle(uint8_t a, uint8_t b, uint8_t c)
{
    return most(least(a, b), least(most(a, b), c));
}

/* The smoothed histogram. Edges and smudges have power that falls with frequency, which the factor
 * `ring` levels; the bell keeps lettering and halftone from outvoting a faint print. */
WH_INLINE double score(const double *rings, int ring)
{
    double sum = 0;
    for (int i = -SMOOTHING; i <= SMOOTHING; i++)
        sum += rings[ring + i] * (SMOOTHING + 1 - abs(i));
    const float oddness = logf(TILE / (USUAL_PERIOD * (float)ring)) / PERIOD_SPREAD;
    return sum * ring * expf(-wh_square(oddness) / 2);
}

WH_INLINE float peak_period(const double *rings)
{
    int best = FIRST_RING;
    for (int ring = FIRST_RING; ring <= LAST_RING; ring++)
        if (score(rings, ring) > score(rings, best))
            best = ring;
    return (float)TILE / (float)best;
}

/* Where part `number` starts when `length` is cut into `count` nearly equal ones. */
WH_INLINE int cut(int length, int number, int count)
{
    return length * number / count;
}

#endif
