/* Comparing embeddings, as train/embedding_net.py trains them to be compared. */
#ifndef WH_MATCH_DESCRIPTORS_EMBEDDING_H
#define WH_MATCH_DESCRIPTORS_EMBEDDING_H

#include <string.h>

#include "template/template.h"

enum {
    WH_NEUTRAL_BITS = 12 /* if more differ, a cell counts against a pair */
};

WH_INLINE int wh_differing_bits(const wh_embedding *a, const wh_embedding *b, int cell)
{
    uint32_t first, second;
    memcpy(&first, __builtin_assume_aligned(&a->bits[cell][0], sizeof first), sizeof first);
    memcpy(&second, __builtin_assume_aligned(&b->bits[cell][0], sizeof second), sizeof second);
    return wh_count_bits(first ^ second);
}

/* Compares one embedding with others[numbers[0]] and so on. An agreement sums, over the cells, both
 * weights times WH_NEUTRAL_BITS less the bits that differ. */
typedef void wh_agreement_kernel(const wh_embedding *first, const wh_embedding *others,
                                 const uint16_t *numbers, int count, int32_t *agreements);
WH_DEVICE_FN wh_agreement_kernel wh_embedding_agreement_c;
wh_agreement_kernel wh_embedding_agreement_avx2, wh_embedding_agreement_neon;

/* The natural log of the odds that two patches show the same skin. */
WH_INLINE float wh_embedding_odds(int32_t agreement)
{
    const float nats_per_bit = 0.25f;
    return (float)agreement * (nats_per_bit / (WH_FULL_CELL_WEIGHT * WH_FULL_CELL_WEIGHT));
}

#endif
