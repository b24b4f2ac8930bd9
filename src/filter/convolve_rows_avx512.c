#include <immintrin.h>
#include <stdint.h>

typedef __m512 vector;

enum {
    LANES = 16,
    GROUP = 4,
};

#define load _mm512_loadu_ps
#define store _mm512_storeu_ps
#define spread _mm512_set1_ps
#define fused _mm512_fmadd_ps

static inline vector load_8(const uint8_t *in)
{
    return _mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)in)));
}

static inline vector load_16(const uint16_t *in)
{
    return _mm512_cvtepi32_ps(_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)in)));
}

/* NaN and all that lies below zero come out negative. */
static inline __m512i levels(vector values, float white)
{
    return _mm512_cvtps_epi32(_mm512_min_ps(spread(white), values));
}

static inline void store_16(uint16_t *out, vector values)
{
    const __m512i whole = _mm512_max_epi32(levels(values, UINT16_MAX), _mm512_setzero_si512());
    _mm256_storeu_si256((__m256i *)out, _mm512_cvtepi32_epi16(whole));
}

static inline __m512i pack_two(const float *in)
{
    return _mm512_packs_epi32(levels(load(in), UINT8_MAX), levels(load(in + LANES), UINT8_MAX));
}

static inline void store_group_8(uint8_t *out, const float *in)
{
    const __m512i bytes = _mm512_packus_epi16(pack_two(in), pack_two(in + 2 * LANES));
    const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    _mm512_storeu_si512(out, _mm512_permutexvar_epi32(order, bytes));
}

#include "filter/convolve_rows_x86.h"

const wh_row_kernels wh_row_kernels_avx512 = {widen, across, down, narrow};
