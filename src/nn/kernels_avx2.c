#include <immintrin.h>

#include "nn/kernels.h"

enum {
    LANES = 8
};
_Static_assert(WH_CHANNEL_GROUP == 2 * LANES, "a panel's row is two vectors");

static void unpack_avx2(const uint8_t *halves, size_t stride, int rows, float *panel)
{
    for (int row = 0; row < rows; row++, halves += stride, panel += WH_CHANNEL_GROUP) {
        const __m128i_u *vectors = (const __m128i_u *)halves;
        _mm256_storeu_ps(panel, _mm256_cvtph_ps(_mm_loadu_si128(vectors)));
        _mm256_storeu_ps(panel + LANES, _mm256_cvtph_ps(_mm_loadu_si128(vectors + 1)));
    }
}

/* The sanitizers would slow the whole network tenfold. They check the C twin, which reads and
 * writes the same places. */
__attribute__((no_sanitize("address", "undefined"))) static void
multiply_avx2(const float *patches, int depth, const float *panel,
              float sums[WH_BLOCK_PIXELS][WH_CHANNEL_GROUP])
{
    const float *bias = panel + (size_t)depth * WH_CHANNEL_GROUP;
    __m256 low[WH_BLOCK_PIXELS];
    __m256 high[WH_BLOCK_PIXELS];
#pragma GCC unroll 6
    for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++) {
        low[pixel] = _mm256_loadu_ps(bias);
        high[pixel] = _mm256_loadu_ps(bias + LANES);
    }
    for (; panel != bias; panel += WH_CHANNEL_GROUP, patches++) {
        const __m256 low_weights = _mm256_loadu_ps(panel);
        const __m256 high_weights = _mm256_loadu_ps(panel + LANES);
#pragma GCC unroll 6
        for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++) {
            const __m256 value = _mm256_set1_ps(patches[(ptrdiff_t)pixel * depth]);
            low[pixel] = _mm256_fmadd_ps(value, low_weights, low[pixel]);
            high[pixel] = _mm256_fmadd_ps(value, high_weights, high[pixel]);
        }
    }
#pragma GCC unroll 6
    for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++) {
        _mm256_storeu_ps(sums[pixel], low[pixel]);
        _mm256_storeu_ps(sums[pixel] + LANES, high[pixel]);
    }
}

void wh_nn_kernels_avx2(wh_nn_kernels *kernels)
{
    *kernels = (wh_nn_kernels){unpack_avx2, multiply_avx2};
}
