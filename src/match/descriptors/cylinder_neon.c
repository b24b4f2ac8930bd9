#include <arm_neon.h>

#include "match/descriptors/cylinder.h"

/* Sixteen bytes of a disc, from `word` on. */
static inline uint8x16_t load_words(const wh_cylinder_disc *disc, int word)
{
    return vreinterpretq_u8_u64(vld1q_u64(disc->words + word));
}

void wh_cylinder_overlap_neon(const wh_cylinder *first, const wh_cylinder *others,
                              const uint16_t *numbers, int count, wh_cylinder_overlap *overlaps)
{
    for (int i = 0; i < count; i++) {
        const wh_cylinder *second = &others[numbers[i]];
        /* Each byte counts 80 bits at most. */
        uint8x16_t in_first = vdupq_n_u8(0);
        uint8x16_t in_second = in_first;
        uint8x16_t in_both = in_first;
        for (int word = 0; word < WH_CYLINDER_WORDS; word += 2) {
            const uint8x16_t valid =
                vandq_u8(load_words(&first->valid, word), load_words(&second->valid, word));
            for (int section = 0; section < WH_CYLINDER_SECTIONS; section++) {
                const uint8x16_t a = vandq_u8(load_words(&first->sections[section], word), valid);
                const uint8x16_t b = vandq_u8(load_words(&second->sections[section], word), valid);
                in_first = vaddq_u8(in_first, vcntq_u8(a));
                in_second = vaddq_u8(in_second, vcntq_u8(b));
                in_both = vaddq_u8(in_both, vcntq_u8(vandq_u8(a, b)));
            }
        }
        overlaps[i] = (wh_cylinder_overlap){.first = vaddlvq_u8(in_first),
                                            .second = vaddlvq_u8(in_second),
                                            .both = vaddlvq_u8(in_both)};
    }
}
