/* A rank and a pair in one integer, so that sorting and choosing give the same result in any
 * order. */
#ifndef WH_MATCH_KEYS_H
#define WH_MATCH_KEYS_H

#include "base/host_device.h"
#include "whorl/match.h"

WH_INLINE uint64_t wh_pair_key(uint32_t rank, int in_probe, int in_print)
{
    return (uint64_t)rank << 32 | (uint64_t)in_probe << 16 | (uint64_t)in_print;
}

WH_INLINE uint32_t wh_key_rank(uint64_t key)
{
    return (uint32_t)(key >> 32);
}

WH_INLINE whorl_pair wh_key_pair(uint64_t key)
{
    return (whorl_pair){(uint16_t)(key >> 16), (uint16_t)key};
}

/* Keeps `keys` as the least `count` offered so far, in order. */
WH_INLINE void wh_keep_least(uint64_t *keys, int count, uint64_t key)
{
    if (key >= keys[count - 1])
        return;
    for (int i = 0; i < count; i++) {
        const uint64_t held = keys[i];
        keys[i] = key < held ? key : held;
        key = key < held ? held : key;
    }
}

#endif
