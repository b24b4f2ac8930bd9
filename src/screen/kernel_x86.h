/* What the screen's AVX2 and AVX-512 kernels share. */
#ifndef WH_SCREEN_KERNEL_X86_H
#define WH_SCREEN_KERNEL_X86_H

#include <immintrin.h>
#include <string.h>

#include "base/numeric.h"
#include "screen/kernel_origin.h"

static inline __m256i wh_load_256(const void *address)
{
    return _mm256_loadu_si256(address);
}

/* Adds four small 64-bit numbers. */
static inline int wh_add_quarters(__m256i quarters)
{
    const __m128i halves =
        _mm_add_epi64(_mm256_castsi256_si128(quarters), _mm256_extracti128_si256(quarters, 1));
    return _mm_cvtsi128_si32(_mm_add_epi64(halves, _mm_srli_si128(halves, 8)));
}

static inline __m256i wh_sum_sketch_rows(const wh_panel *panel, const wh_sketch *sketch)
{
    const uint8_t *weights = (const uint8_t *)panel->weights;
    __m256i sum = _mm256_setzero_si256();
    /* Loads are the bottleneck, so the cells are read in pairs. */
    for (int k = 0; k < WH_SKETCH_NEIGHBOURS; k += 2) {
        uint32_t cells;
        memcpy(&cells, sketch->cells + k, sizeof cells);
        sum = _mm256_add_epi8(sum, wh_load_256(weights + (uint16_t)cells));
        sum = _mm256_add_epi8(sum, wh_load_256(weights + (cells >> 16)));
    }
    return sum;
}

static inline __m256i wh_sum_code_rows(const wh_panel *panel, const wh_code *code)
{
    __m256i sum = _mm256_setzero_si256();
#pragma GCC unroll 16
    for (int cell = 0; cell < WH_CODE_CELLS; cell++)
        sum = _mm256_add_epi8(sum, wh_load_256(wh_code_row(panel, code, cell)));
    return sum;
}

/* How well one minutia of a window suits each lane, as bytes. */
WH_ALWAYS_INLINE __m256i wh_likeness(const wh_panel *panel, const wh_window *window, int number,
                                     wh_screen_basis basis, bool limit_turn)
{
    const __m256i likeness = basis == WH_BY_CODES
                                 ? wh_sum_code_rows(panel, &window->codes[number])
                                 : wh_sum_sketch_rows(panel, &window->sketches[number]);
    if (!limit_turn)
        return likeness;
    const uint32_t place = window->places[number];
    const __m256i max_turn = _mm256_set1_epi8((char)panel->geometry.max_turn);
    const __m256i gap = _mm256_abs_epi8(
        _mm256_sub_epi8(_mm256_set1_epi8((char)place), wh_load_256(panel->geometry.angles)));
    return _mm256_and_si256(likeness, _mm256_cmpeq_epi8(_mm256_min_epu8(gap, max_turn), gap));
}

/* The lanes, ordered so that the least is the best anchor: unlikeness above the lane's number. */
typedef struct wh_anchor_queue {
    __m256i low, high;
} wh_anchor_queue;

static inline wh_anchor_queue wh_queue_anchors(__m256i low_keys, __m256i high_keys)
{
    const __m256i likeness = _mm256_set1_epi16(-WH_WINDOW);
    const __m256i low = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m256i high = _mm256_add_epi16(low, _mm256_set1_epi16(WH_LANES / 2));
    return (wh_anchor_queue){_mm256_or_si256(_mm256_andnot_si256(low_keys, likeness), low),
                             _mm256_or_si256(_mm256_andnot_si256(high_keys, likeness), high)};
}

static inline int wh_take_anchor(wh_anchor_queue *queue)
{
    const __m256i both = _mm256_min_epu16(queue->low, queue->high);
    const __m128i least = _mm_minpos_epu16(
        _mm_min_epu16(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1)));
    const __m256i taken = _mm256_broadcastw_epi16(least);
    queue->low = _mm256_or_si256(queue->low, _mm256_cmpeq_epi16(queue->low, taken));
    queue->high = _mm256_or_si256(queue->high, _mm256_cmpeq_epi16(queue->high, taken));
    return _mm_cvtsi128_si32(least) & (WH_LANES - 1);
}

#endif
