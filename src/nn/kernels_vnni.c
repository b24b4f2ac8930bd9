/* vpdpbusd adds a quad's products to each sum of a group. */
#include <immintrin.h>
#include <string.h>

#include "nn/kernels.h"

/* As in kernels_avx2.c. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))

/* GCC copies the sums to other registers and back round the intrinsic. */
UNCHECKED static inline __m512i add_products(__m512i sums, __m512i levels, __m512i weights)
{
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(levels), "v"(weights));
    return sums;
}

UNCHECKED static inline __m512i first_sums(const wh_layer *layer, const uint8_t *added, int channel)
{
    const __m512i biases = _mm512_loadu_si512(layer->biases + channel);
    if (!added)
        return biases;
    const __m512i levels =
        _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i_u *)(added + channel)));
    return _mm512_dpwssd_epi32(biases, levels, _mm512_loadu_si512(layer->gains + channel));
}

/* `groups` is a constant wherever this is inlined, so that the sums stay in registers. */
UNCHECKED __attribute__((always_inline)) static inline void
sum_groups(const wh_channel_span *span, const wh_block *block, int groups, wh_sums *sums)
{
    __m512i vectors[WH_MAX_SPAN * WH_BLOCK_PIXELS];
#pragma GCC unroll 24
    for (int i = 0; i < groups * WH_BLOCK_PIXELS; i++)
        vectors[i] = first_sums(span->layer, block->added[i % WH_BLOCK_PIXELS],
                                span->first + i / WH_BLOCK_PIXELS * WH_CHANNEL_GROUP);
    const int8_t *weights = wh_span_weights(span);
    const ptrdiff_t group_size = wh_group_size(span->layer);
    const ptrdiff_t length = span->layer->kernel * span->layer->inputs;
    const ptrdiff_t row_size = wh_row_chunks(span->layer) * WH_CHUNK_WEIGHTS;
    for (int row = 0; row < span->layer->kernel; row++, weights += row_size) {
        const int8_t *quad = weights;
        const ptrdiff_t start = row * span->pitch;
        ptrdiff_t at = start;
        do {
            __m512i quads[WH_MAX_SPAN];
#pragma GCC unroll 4
            for (int group = 0; group < groups; group++)
                quads[group] = _mm512_loadu_si512(quad + group * group_size);
#pragma GCC unroll 6
            for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++) {
                const __m512i levels =
                    _mm512_broadcastd_epi32(_mm_loadu_si32(block->sources[pixel] + at));
#pragma GCC unroll 4
                for (int group = 0; group < groups; group++) {
                    __m512i *sum = &vectors[group * WH_BLOCK_PIXELS + pixel];
                    *sum = add_products(*sum, levels, quads[group]);
                }
            }
            quad += WH_QUAD_WEIGHTS;
            at += WH_QUAD;
        } while (at < start + length);
    }
#pragma GCC unroll 24
    for (int i = 0; i < groups * WH_BLOCK_PIXELS; i++)
        _mm512_store_si512(sums->of[i / WH_BLOCK_PIXELS][i % WH_BLOCK_PIXELS], vectors[i]);
}

UNCHECKED static void sum_vnni(const wh_channel_span *span, const wh_block *block, wh_sums *sums)
{
    _Static_assert(WH_MAX_SPAN == 4, "there is a case for each");
    switch (span->groups) {
    case 1:
        sum_groups(span, block, 1, sums);
        break;
    case 2:
        sum_groups(span, block, 2, sums);
        break;
    case 3:
        sum_groups(span, block, 3, sums);
        break;
    default:
        sum_groups(span, block, 4, sums);
    }
}

UNCHECKED static void requantise_vnni(const wh_channel_span *span, const wh_sums *sums,
                                      const wh_block *block)
{
    for (int group = 0; group < span->groups; group++) {
        const int channel = span->first + group * WH_CHANNEL_GROUP;
        const __m512 scales = _mm512_loadu_ps(span->layer->scales + channel);
        for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++) {
            const __m512 sum = _mm512_cvtepi32_ps(_mm512_load_si512(sums->of[group][pixel]));
            const __m128i bytes =
                _mm512_cvtsepi32_epi8(_mm512_cvtps_epi32(_mm512_mul_ps(sum, scales)));
            _mm_storeu_si128((__m128i_u *)(block->results[pixel] + channel),
                             _mm_max_epi8(bytes, _mm_setzero_si128()));
        }
    }
}

wh_nn_kernels wh_nn_kernels_vnni(void)
{
    return (wh_nn_kernels){WH_MAX_SPAN, sum_vnni, requantise_vnni};
}
