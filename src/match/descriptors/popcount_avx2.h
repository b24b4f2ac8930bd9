/* Counting bits, for which AVX2 has no instruction. */
#ifndef WH_MATCH_DESCRIPTORS_POPCOUNT_AVX2_H
#define WH_MATCH_DESCRIPTORS_POPCOUNT_AVX2_H

#include <immintrin.h>

/* The number of set bits in each byte. */
static inline __m256i count_bits(__m256i bits)
{
    const __m256i of_nibble =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const __m256i nibble = _mm256_set1_epi8(0x0F);
    return _mm256_add_epi8(
        _mm256_shuffle_epi8(of_nibble, _mm256_and_si256(bits, nibble)),
        _mm256_shuffle_epi8(of_nibble, _mm256_and_si256(_mm256_srli_epi16(bits, 4), nibble)));
}

#endif
