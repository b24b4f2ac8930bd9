#include <immintrin.h>
#include <stdint.h>

typedef __m256 vector;

enum {
    LANES = 8,
    GROUP = 4,
};

#define load _mm256_loadu_ps
#define store _mm256_storeu_ps
#define spread _mm256_set1_ps
#define fused _mm256_fmadd_ps

static inline vector load_8(const uint8_t *in)
{
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)in)));
}

static inline vector load_16(const uint16_t *in)
{
    return _mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)in)));
}

/* NaN and all that lies below zero come out negative, which packing turns to zero. */
static inline __m256i levels(vector values, float white)
{
    return _mm256_cvtps_epi32(_mm256_min_ps(spread(white), values));
}

static inline void store_16(uint16_t *out, vector values)
{
    const __m256i whole = levels(values, UINT16_MAX);
    _mm_storeu_si128((__m128i *)out, _mm_packus_epi32(_mm256_castsi256_si128(whole),
                                                      _mm256_extracti128_si256(whole, 1)));
}

static inline __m256i pack_two(const float *in)
{
    return _mm256_packs_epi32(levels(load(in), UINT8_MAX), levels(load(in + LANES), UINT8_MAX));
}

static inline void store_group_8(uint8_t *out, const float *in)
{
    const __m256i bytes = _mm256_packus_epi16(pack_two(in), pack_two(in + 2 * LANES));
    const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    _mm256_storeu_si256((__m256i *)out, _mm256_permutevar8x32_epi32(bytes, order));
}

#include "filter/convolve_rows_x86.h"

const wh_row_kernels wh_row_kernels_avx2 = {widen, across, down, narrow};
