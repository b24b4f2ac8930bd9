#include "nn/kernels.h"

#include "base/cpu.h"
#include "base/numeric.h"

/* Each weight of a quad has a sum of its own, which lets a compiler use vectors. Its four
 * products fit in 16 bits, as they are among those of WH_MAX_HALF_CHUNK. */
static void add_chunk(const uint8_t *source, const int16_t *weights, int32_t *parts)
{
    int16_t quads[WH_CHUNK / WH_QUAD][2 * WH_QUAD];
    for (int i = 0; i < WH_CHUNK; i++)
        quads[i / WH_QUAD][i % WH_QUAD] = quads[i / WH_QUAD][i % WH_QUAD + WH_QUAD] = source[i];
    for (int first = 0; first < WH_QUAD_WEIGHTS; first += 2 * WH_QUAD) {
#pragma omp simd
        for (int i = 0; i < 2 * WH_QUAD; i++) {
            const int16_t *own = weights + first + i;
            parts[first + i] +=
                (int16_t)(quads[0][i] * own[0] + quads[1][i] * own[WH_QUAD_WEIGHTS] +
                          quads[2][i] * own[2 * WH_QUAD_WEIGHTS] +
                          quads[3][i] * own[3 * WH_QUAD_WEIGHTS]);
        }
    }
}

static void sum_c(const wh_channel_span *span, const wh_block *block, wh_sums *sums)
{
    const wh_layer *layer = span->layer;
    const int8_t *next = wh_span_weights(span);
    int32_t parts[WH_BLOCK_PIXELS][WH_QUAD_WEIGHTS] = {0};
    for (int row = 0; row < layer->kernel; row++) {
        for (int at = 0; at < layer->kernel * layer->inputs; at += WH_CHUNK) {
            int16_t weights[WH_CHUNK_WEIGHTS];
            for (int i = 0; i < WH_CHUNK_WEIGHTS; i++)
                weights[i] = (int16_t)*next++;
            for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++)
                add_chunk(block->sources[pixel] + row * span->pitch + at, weights, parts[pixel]);
        }
    }
    for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++) {
        const uint8_t *added = block->added[pixel];
        for (int i = 0, channel = span->first; i < WH_CHANNEL_GROUP; i++, channel++) {
            const int32_t *own = parts[pixel] + i * WH_QUAD;
            sums->of[0][pixel][i] = layer->biases[channel] + own[0] + own[1] + own[2] + own[3] +
                                    (added ? layer->gains[channel] * added[channel] : 0);
        }
    }
}

static void requantise_c(const wh_channel_span *span, const wh_sums *sums, const wh_block *block)
{
    for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++) {
        for (int i = 0, channel = span->first; i < WH_CHANNEL_GROUP; i++, channel++) {
            const int level = wh_round((float)sums->of[0][pixel][i] * span->layer->scales[channel]);
            block->results[pixel][channel] = (uint8_t)wh_clamp(level, 0, WH_TOP_LEVEL);
        }
    }
}

wh_nn_kernels wh_nn_kernels_for(unsigned cpu_features)
{
#if WH_X86
    if (cpu_features & WH_CPU_VNNI)
        return wh_nn_kernels_vnni();
    if (cpu_features & WH_CPU_AVX2)
        return wh_nn_kernels_avx2();
#elif WH_ARM
    if (cpu_features & WH_CPU_DOTPROD)
        return wh_nn_kernels_dotprod();
#else
    (void)cpu_features;
#endif
    return (wh_nn_kernels){1, sum_c, requantise_c};
}
