/* vpmaddubsw makes 16-bit sums of two products. The weights are small enough for four of those to
 * be added before they are widened, which saves three multiplications in eight. */
#include <immintrin.h>
#include <string.h>

#include "nn/kernels.h"

/* The sanitizers would slow the whole network tenfold. They check the C twin, which reads and
 * writes the same places. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))

enum {
    LANES = 8,
    HALVES = WH_CHANNEL_GROUP / LANES,
};

UNCHECKED static inline __m256i load(const void *bytes)
{
    return _mm256_loadu_si256(bytes);
}

UNCHECKED static inline void start_sums(const wh_channel_span *span, const wh_block *block,
                                        __m256i sums[WH_BLOCK_PIXELS][HALVES])
{
    for (int half = 0; half < HALVES; half++) {
        const int channel = span->first + half * LANES;
        const __m256i biases = load(span->layer->biases + channel);
        const __m256i gains = load(span->layer->gains + channel);
        for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++) {
            sums[pixel][half] = biases;
            if (block->added[0]) {
                const __m256i added =
                    _mm256_cvtepu8_epi32(_mm_loadu_si64(block->added[pixel] + channel));
                sums[pixel][half] = _mm256_add_epi32(biases, _mm256_madd_epi16(added, gains));
            }
        }
    }
}

UNCHECKED static inline void add_chunk(const uint8_t *const *sources, ptrdiff_t at,
                                       const int8_t *weights, __m256i sums[WH_BLOCK_PIXELS][HALVES])
{
    __m256i narrow[WH_BLOCK_PIXELS][HALVES];
#pragma GCC unroll 4
    for (int quad = 0; quad < WH_CHUNK / WH_QUAD; quad++) {
        const __m256i *quad_weights = (const __m256i *)(weights + quad * WH_QUAD_WEIGHTS);
        const __m256i halves[HALVES] = {load(quad_weights), load(quad_weights + 1)};
#pragma GCC unroll 6
        for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++) {
            const __m256i levels =
                _mm256_broadcastd_epi32(_mm_loadu_si32(sources[pixel] + at + quad * WH_QUAD));
#pragma GCC unroll 2
            for (int half = 0; half < HALVES; half++) {
                const __m256i pairs = _mm256_maddubs_epi16(levels, halves[half]);
                narrow[pixel][half] = quad ? _mm256_add_epi16(narrow[pixel][half], pairs) : pairs;
                /* Or the compiler puts the additions off, and runs out of registers. */
                __asm__ volatile("" : "+x"(narrow[pixel][half]));
            }
        }
    }
    const __m256i ones = _mm256_set1_epi16(1);
#pragma GCC unroll 12
    for (int i = 0; i < WH_BLOCK_PIXELS * HALVES; i++) {
        __m256i *sum = &sums[i / HALVES][i % HALVES];
        *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(narrow[i / HALVES][i % HALVES], ones));
    }
    __asm__ volatile("" ::: "memory"); /* the wide sums stay where they are */
}

UNCHECKED static void sum_avx2(const wh_channel_span *span, const wh_block *block, wh_sums *sums)
{
    __m256i(*vectors)[HALVES] = (__m256i(*)[HALVES])sums->of[0];
    start_sums(span, block, vectors);
    const uint8_t *sources[WH_BLOCK_PIXELS];
    memcpy(sources, block->sources, sizeof sources);
    const int8_t *weights = wh_span_weights(span);
    const ptrdiff_t pitch = span->pitch;
    const ptrdiff_t length = wh_row_chunks(span->layer) * WH_CHUNK;
    const ptrdiff_t end = span->layer->kernel * pitch;
    for (ptrdiff_t row = 0; row < end; row += pitch)
        for (ptrdiff_t at = row; at < row + length; at += WH_CHUNK, weights += WH_CHUNK_WEIGHTS)
            add_chunk(sources, at, weights, vectors);
}

/* Sixteen words, with the middle two fours exchanged. */
UNCHECKED static inline __m256i scaled(const int32_t *sums, const float *scales)
{
    __m256i halves[HALVES];
    for (int half = 0; half < HALVES; half++)
        halves[half] = _mm256_cvtps_epi32(_mm256_mul_ps(
            _mm256_cvtepi32_ps(load(sums + half * LANES)), _mm256_loadu_ps(scales + half * LANES)));
    return _mm256_packs_epi32(halves[0], halves[1]);
}

UNCHECKED static void requantise_avx2(const wh_channel_span *span, const wh_sums *sums,
                                      const wh_block *block)
{
    const int first = span->first;
    const float *scales = span->layer->scales + first;
    const __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel += 2) {
        const __m256i bytes = _mm256_packs_epi16(scaled(sums->of[0][pixel], scales),
                                                 scaled(sums->of[0][pixel + 1], scales));
        const __m256i levels =
            _mm256_permutevar8x32_epi32(_mm256_max_epi8(bytes, _mm256_setzero_si256()), in_order);
        _mm256_storeu2_m128i((__m128i_u *)(block->results[pixel + 1] + first),
                             (__m128i_u *)(block->results[pixel] + first), levels);
    }
}

wh_nn_kernels wh_nn_kernels_avx2(void)
{
    return (wh_nn_kernels){1, sum_avx2, requantise_avx2};
}
