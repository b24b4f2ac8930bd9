#include "nn/kernels.h"

#include "base/cpu.h"
#include "base/numeric.h"

/* Each weight of a quad has a sum of its own, which lets a compiler use vectors. */
static void add_products(const wh_span *span, const uint8_t *source, int32_t *sums)
{
    const int length = wh_row_chunks(span->layer) * WH_CHUNK;
    const int8_t *weights = wh_span_weights(span);
    int32_t parts[WH_QUAD_WEIGHTS] = {0};
    for (int row = 0; row < span->layer->kernel; row++, source += span->pitch) {
        for (int at = 0; at < length; at += WH_QUAD, weights += WH_QUAD_WEIGHTS) {
            uint8_t levels[WH_QUAD_WEIGHTS];
            for (int i = 0; i < WH_QUAD_WEIGHTS; i += WH_QUAD)
                memcpy(levels + i, source + at, WH_QUAD);
            for (int i = 0; i < WH_QUAD_WEIGHTS; i++)
                parts[i] += (int16_t)(levels[i] * weights[i]);
        }
    }
    for (int i = 0; i < WH_QUAD_WEIGHTS; i++)
        sums[i / WH_QUAD] += parts[i];
}

static void sum_c(const wh_span *span, const wh_block *block, wh_sums *sums)
{
    const wh_layer *layer = span->layer;
    for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++) {
        const uint8_t *added = block->added[pixel];
        for (int i = 0, channel = span->first; i < WH_CHANNEL_GROUP; i++, channel++)
            sums->of[0][pixel][i] =
                layer->biases[channel] + (added ? layer->gains[channel] * added[channel] : 0);
        add_products(span, block->sources[pixel], sums->of[0][pixel]);
    }
}

static void requantise_c(const wh_span *span, const wh_sums *sums, const wh_block *block)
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
