#include <arm_neon.h>

#include "match/descriptors/embedding.h"

/* The bits that differ in each byte of four cells. */
static inline uint8x16_t differing(const wh_embedding *a, const wh_embedding *b, int cell)
{
    return vcntq_u8(veorq_u8(vld1q_u8(a->bits[cell]), vld1q_u8(b->bits[cell])));
}

void wh_embedding_agreement_neon(const wh_embedding *first, const wh_embedding *others,
                                 const uint16_t *numbers, int count, int32_t *agreements)
{
    for (int i = 0; i < count; i++) {
        const wh_embedding *second = &others[numbers[i]];
        int32x4_t sums = vdupq_n_s32(0);
        for (int cell = 0; cell < WH_EMBEDDING_CELLS; cell += 8) {
            const uint16x8_t counts = vpaddlq_u8(
                vpaddq_u8(differing(first, second, cell), differing(first, second, cell + 4)));
            const int16x8_t margins =
                vsubq_s16(vdupq_n_s16(WH_NEUTRAL_BITS), vreinterpretq_s16_u16(counts));
            const int16x8_t own = vreinterpretq_s16_u16(vmovl_u8(vld1_u8(first->weights + cell)));
            const int16x8_t its = vreinterpretq_s16_u16(vmovl_u8(vld1_u8(second->weights + cell)));
            const int16x8_t weighted = vmulq_s16(margins, own);
            sums = vmlal_s16(sums, vget_low_s16(weighted), vget_low_s16(its));
            sums = vmlal_high_s16(sums, weighted, its);
        }
        agreements[i] = vaddvq_s32(sums);
    }
}
