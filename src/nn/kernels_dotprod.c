/* sdot adds one quad's products to each of four sums. */
#include <arm_neon.h>

#include "nn/kernels.h"

enum {
    LANES = 4,
    QUARTERS = WH_CHANNEL_GROUP / LANES,
};

typedef int32x4_t block_sums[WH_BLOCK_PIXELS][QUARTERS];

static inline void start_sums(const wh_channel_span *span, const wh_block *block, wh_sums *sums)
{
    const int32_t *biases = span->layer->biases + span->first;
    const int32_t *gains = span->layer->gains + span->first;
    for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++) {
        const uint8_t *added = block->added[pixel];
        for (int i = 0; i < WH_CHANNEL_GROUP; i++)
            sums->of[0][pixel][i] = biases[i] + (added ? gains[i] * added[span->first + i] : 0);
    }
}

/* The instruction names its quad by a constant. */
static inline int32x4_t add_quad(int32x4_t sums, int8x16_t weights, int8x16_t chunk, int quad)
{
    switch (quad) {
    case 0:
        return vdotq_laneq_s32(sums, weights, chunk, 0);
    case 1:
        return vdotq_laneq_s32(sums, weights, chunk, 1);
    case 2:
        return vdotq_laneq_s32(sums, weights, chunk, 2);
    default:
        return vdotq_laneq_s32(sums, weights, chunk, 3);
    }
}

static inline void add_chunk(const wh_block *block, ptrdiff_t at, const int8_t *weights,
                             block_sums sums)
{
    int8x16_t chunks[WH_BLOCK_PIXELS];
#pragma GCC unroll 6
    for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++)
        chunks[pixel] = vreinterpretq_s8_u8(vld1q_u8(block->sources[pixel] + at));
#pragma GCC unroll 16
    for (int i = 0; i < WH_CHUNK / WH_QUAD * QUARTERS; i++) {
        const int8x16_t quads = vld1q_s8(weights + i * LANES * WH_QUAD);
#pragma GCC unroll 6
        for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++)
            sums[pixel][i % QUARTERS] =
                add_quad(sums[pixel][i % QUARTERS], quads, chunks[pixel], i / QUARTERS);
    }
}

static void sum_dotprod(const wh_channel_span *span, const wh_block *block, wh_sums *sums)
{
    start_sums(span, block, sums);
    block_sums vectors;
#pragma GCC unroll 24
    for (int i = 0; i < WH_BLOCK_PIXELS * QUARTERS; i++)
        vectors[i / QUARTERS][i % QUARTERS] =
            vld1q_s32(sums->of[0][i / QUARTERS] + i % QUARTERS * LANES);
    const int8_t *weights = wh_span_weights(span);
    const ptrdiff_t length = wh_row_chunks(span->layer) * WH_CHUNK;
    for (ptrdiff_t row = 0; row < span->layer->kernel * span->pitch; row += span->pitch)
        for (ptrdiff_t at = row; at < row + length; at += WH_CHUNK, weights += WH_CHUNK_WEIGHTS)
            add_chunk(block, at, weights, vectors);
#pragma GCC unroll 24
    for (int i = 0; i < WH_BLOCK_PIXELS * QUARTERS; i++)
        vst1q_s32(sums->of[0][i / QUARTERS] + i % QUARTERS * LANES,
                  vectors[i / QUARTERS][i % QUARTERS]);
}

static inline int16x4_t scaled(const int32_t *sums, const float *scales)
{
    return vqmovn_s32(vcvtnq_s32_f32(vmulq_f32(vcvtq_f32_s32(vld1q_s32(sums)), vld1q_f32(scales))));
}

static void requantise_neon(const wh_channel_span *span, const wh_sums *sums, const wh_block *block)
{
    const float *scales = span->layer->scales + span->first;
    for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++) {
        const int32_t *own = sums->of[0][pixel];
        for (int i = 0; i < WH_CHANNEL_GROUP; i += 2 * LANES) {
            const int8x8_t bytes = vqmovn_s16(vcombine_s16(
                scaled(own + i, scales + i), scaled(own + i + LANES, scales + i + LANES)));
            vst1_u8(block->results[pixel] + span->first + i,
                    vreinterpret_u8_s8(vmax_s8(bytes, vdup_n_s8(0))));
        }
    }
}

wh_nn_kernels wh_nn_kernels_dotprod(void)
{
    return (wh_nn_kernels){1, sum_dotprod, requantise_neon};
}
