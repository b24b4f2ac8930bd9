/* One neighbour at a time, for 32 centres at a time. Sums are made by 16-bit multiplications: one
 * round for short weights, and four for long ones, which are cut into limbs. */
#include <immintrin.h>
#include <string.h>

#include "liveness/lbptop/kernel.h"

enum {
    LIMB_BITS = 14,
    LIMBS = 4,
};
_Static_assert(LIMB_BITS *LIMBS > WH_LBP_WEIGHT_BITS, "the limbs must hold a weight");

/* The weights of corners 0 and 1, and of 2 and 3, side by side in each 32-bit lane. */
typedef struct limb {
    __m256i first, second;
} limb;

static inline __m256i load(const uint8_t *bytes)
{
    return _mm256_loadu_si256((const __m256i *)bytes);
}

static inline void set_bit(uint8_t *codes, __m256i bits)
{
    _mm256_storeu_si256((__m256i *)codes, _mm256_or_si256(load(codes), bits));
}

static limb limb_of(const int16_t weights[WH_LBP_CORNERS])
{
    return (limb){_mm256_set1_epi32(weights[0] | weights[1] << 16),
                  _mm256_set1_epi32(weights[2] | weights[3] << 16)};
}

/* Of eight centres, a number with the sum's sign. Carries are floored, which keeps that sign. */
static inline __m256i sum_limbs(__m256i first, __m256i second, const limb *limbs, int limb_count)
{
    __m256i sum = _mm256_setzero_si256();
    for (int i = 0; i < limb_count; i++) {
        const __m256i part = _mm256_add_epi32(_mm256_madd_epi16(first, limbs[i].first),
                                              _mm256_madd_epi16(second, limbs[i].second));
        sum = i == 0 ? part : _mm256_add_epi32(_mm256_srai_epi32(sum, LIMB_BITS), part);
    }
    return sum;
}

/* The same of sixteen, from each corner's differences. Packing saturates, and undoes the order in
 * which unpacking left the lanes. */
static inline __m256i sum_half(const __m256i rises[WH_LBP_CORNERS], const limb *limbs,
                               int limb_count)
{
    return _mm256_packs_epi32(
        sum_limbs(_mm256_unpacklo_epi16(rises[0], rises[1]),
                  _mm256_unpacklo_epi16(rises[2], rises[3]), limbs, limb_count),
        sum_limbs(_mm256_unpackhi_epi16(rises[0], rises[1]),
                  _mm256_unpackhi_epi16(rises[2], rises[3]), limbs, limb_count));
}

__attribute__((always_inline)) static inline void interpolate(const uint8_t *centres,
                                                              const ptrdiff_t *steps, int count,
                                                              const limb *limbs, int limb_count,
                                                              __m256i bit, uint8_t *codes)
{
    const __m256i plus_minus = _mm256_set1_epi16(1 - 256);
    for (int x = 0; x < count; x += WH_LBP_VECTOR) {
        const __m256i centre = load(centres + x);
        __m256i low[WH_LBP_CORNERS], high[WH_LBP_CORNERS];
        for (int i = 0; i < WH_LBP_CORNERS; i++) {
            const __m256i corner = load(centres + x + steps[i]);
            low[i] = _mm256_maddubs_epi16(_mm256_unpacklo_epi8(corner, centre), plus_minus);
            high[i] = _mm256_maddubs_epi16(_mm256_unpackhi_epi8(corner, centre), plus_minus);
        }
        const __m256i sums =
            _mm256_packs_epi16(sum_half(low, limbs, limb_count), sum_half(high, limbs, limb_count));
        set_bit(codes + x,
                _mm256_andnot_si256(_mm256_cmpgt_epi8(_mm256_setzero_si256(), sums), bit));
    }
}

static void compare(const uint8_t *centres, ptrdiff_t step, int count, __m256i bit, uint8_t *codes)
{
    for (int x = 0; x < count; x += WH_LBP_VECTOR) {
        const __m256i pixel = load(centres + x + step);
        const __m256i larger = _mm256_max_epu8(pixel, load(centres + x));
        set_bit(codes + x, _mm256_and_si256(_mm256_cmpeq_epi8(larger, pixel), bit));
    }
}

static void cut_into_limbs(const int64_t weights[WH_LBP_CORNERS], limb limbs[LIMBS])
{
    for (int i = 0; i < LIMBS; i++) {
        int16_t parts[WH_LBP_CORNERS];
        for (int corner = 0; corner < WH_LBP_CORNERS; corner++)
            parts[corner] = (int16_t)(weights[corner] >> (i * LIMB_BITS) & ((1 << LIMB_BITS) - 1));
        limbs[i] = limb_of(parts);
    }
}

void wh_lbp_run_avx2(const wh_lbp_octet *octet, const uint8_t *centres, int count, uint8_t *codes)
{
    memset(codes, 0, ((size_t)count + WH_LBP_VECTOR - 1) / WH_LBP_VECTOR * WH_LBP_VECTOR);
    for (int p = 0; p < octet->count; p++) {
        const wh_lbp_neighbour *neighbour = &octet->neighbours[p];
        const __m256i bit = _mm256_set1_epi8((char)(1 << p));
        /* A copy, which the compiler can see that no store to the codes will change. */
        ptrdiff_t steps[WH_LBP_CORNERS];
        memcpy(steps, octet->steps[p], sizeof steps);
        if (neighbour->reach == WH_LBP_ON_PIXEL) {
            compare(centres, steps[0], count, bit, codes);
        } else if (neighbour->reach == WH_LBP_DIAGONAL) {
            const limb whole = limb_of(neighbour->short_weights);
            interpolate(centres, steps, count, &whole, 1, bit, codes);
        } else {
            limb limbs[LIMBS];
            cut_into_limbs(neighbour->weights, limbs);
            interpolate(centres, steps, count, limbs, LIMBS, bit, codes);
        }
    }
}
