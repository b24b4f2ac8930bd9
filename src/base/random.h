/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef WH_BASE_RANDOM_H
#define WH_BASE_RANDOM_H

#include <stdint.h>

#include "base/numeric.h"

typedef struct wh_random {
    uint64_t state;
} wh_random;

static inline uint64_t wh_random_bits(wh_random *random)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* Sequence number `stream` of `seed`; neighbouring ones are unrelated. */
static inline wh_random wh_random_stream(uint64_t seed, uint64_t stream)
{
    wh_random random = {seed};
    random.state = wh_random_bits(&random) ^ stream;
    random.state = wh_random_bits(&random);
    return random;
}

/* From 0 to count - 1. */
static inline int wh_random_below(wh_random *random, int count)
{
    return (int)((wh_random_bits(random) >> 32) * (uint64_t)count >> 32);
}

static inline float wh_random_between(wh_random *random, float low, float high)
{
    return low + (high - low) * (float)(wh_random_bits(random) >> 40) * 0x1p-24f;
}

static inline float wh_random_normal(wh_random *random)
{
    const float radius = sqrtf(-2 * logf(1 - wh_random_between(random, 0, 1)));
    return radius * cosf(wh_random_between(random, 0, 2 * WH_PI));
}

#endif
