#include <string.h>

#include "match/descriptors/cylinder.h"
#include "match/descriptors/popcount_avx2.h"

static inline __m256i load_disc(const wh_cylinder_disc *disc)
{
    return _mm256_loadu_si256((const __m256i *)disc);
}

/* Sums each eight bytes into 16-bit field number `field` of their word. */
static inline __m256i sum_into_field(__m256i bytes, int field)
{
    return _mm256_slli_epi64(_mm256_sad_epu8(bytes, _mm256_setzero_si256()), 16 * field);
}

void wh_cylinder_overlap_avx2(const wh_cylinder *first, const wh_cylinder *others,
                              const uint16_t *numbers, int count, wh_cylinder_overlap *overlaps)
{
    for (int i = 0; i < count; i++) {
        const wh_cylinder *second = &others[numbers[i]];
        const __m256i valid = _mm256_and_si256(load_disc(&first->valid), load_disc(&second->valid));
        __m256i in_first = _mm256_setzero_si256();
        __m256i in_second = in_first;
        __m256i in_both = in_first;
        for (int section = 0; section < WH_CYLINDER_SECTIONS; section++) {
            const __m256i a = _mm256_and_si256(load_disc(&first->sections[section]), valid);
            const __m256i b = _mm256_and_si256(load_disc(&second->sections[section]), valid);
            in_first = _mm256_add_epi8(in_first, count_bits(a));
            in_second = _mm256_add_epi8(in_second, count_bits(b));
            in_both = _mm256_add_epi8(in_both, count_bits(_mm256_and_si256(a, b)));
        }
        const __m256i fields = _mm256_or_si256(
            _mm256_or_si256(sum_into_field(in_first, 0), sum_into_field(in_second, 1)),
            sum_into_field(in_both, 2));
        const __m128i halves =
            _mm_add_epi16(_mm256_castsi256_si128(fields), _mm256_extracti128_si256(fields, 1));
        const int64_t total = _mm_cvtsi128_si64(_mm_add_epi16(halves, _mm_srli_si128(halves, 8)));
        memcpy(&overlaps[i], &total, sizeof total);
    }
}
