#include "match/descriptors/embedding.h"
#include "match/descriptors/popcount_avx2.h"

enum {
    LANES = 8 /* cells at a time */
};

static inline __m256i load_bits(const wh_embedding *embedding, int cell)
{
    return _mm256_loadu_si256((const __m256i *)embedding->bits[cell]);
}

static inline __m256i load_weights(const wh_embedding *embedding, int cell)
{
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&embedding->weights[cell]));
}

static inline __m256i agreement_of_cells(const wh_embedding *a, const wh_embedding *b, int cell)
{
    const __m256i by_byte = count_bits(_mm256_xor_si256(load_bits(a, cell), load_bits(b, cell)));
    const __m256i differing =
        _mm256_madd_epi16(_mm256_maddubs_epi16(by_byte, _mm256_set1_epi8(1)), _mm256_set1_epi16(1));
    const __m256i margin = _mm256_sub_epi32(_mm256_set1_epi32(WH_NEUTRAL_BITS), differing);
    /* One weight times the margin fits a lane's lower half, and the weights' upper halves are 0. */
    return _mm256_madd_epi16(_mm256_mullo_epi16(margin, load_weights(a, cell)),
                             load_weights(b, cell));
}

void wh_embedding_agreement_avx2(const wh_embedding *first, const wh_embedding *others,
                                 const uint16_t *numbers, int count, int32_t *agreements)
{
    for (int i = 0; i < count; i++) {
        const wh_embedding *second = &others[numbers[i]];
        const __m256i eight = _mm256_add_epi32(agreement_of_cells(first, second, 0),
                                               agreement_of_cells(first, second, LANES));
        const __m128i four =
            _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
        const __m128i two = _mm_add_epi32(four, _mm_srli_si128(four, 8));
        agreements[i] = _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_srli_si128(two, 4)));
    }
}
