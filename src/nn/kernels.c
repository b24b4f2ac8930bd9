#include "nn/kernels.h"

#include <math.h>

#include "base/cpu.h"

static float from_half(unsigned bits)
{
    const unsigned exponent = bits >> 10 & 0x1F;
    const unsigned fraction = bits & 0x3FF;
    const float size = exponent ? (float)(fraction | 0x400) * (float)(1U << exponent) * 0x1p-25f
                                : (float)fraction * 0x1p-24f;
    return bits & 0x8000 ? -size : size;
}

static void unpack_c(const uint8_t *halves, size_t stride, int rows, float *panel)
{
    for (int row = 0; row < rows; row++, halves += stride)
        for (int i = 0; i < WH_CHANNEL_GROUP; i++)
            *panel++ = from_half(halves[2 * i] | (unsigned)halves[2 * i + 1] << 8);
}

static void multiply_c(const float *patches, int depth, const float *panel,
                       float sums[WH_BLOCK_PIXELS][WH_CHANNEL_GROUP])
{
    for (int pixel = 0; pixel < WH_BLOCK_PIXELS; pixel++, patches += depth) {
        float *restrict sum = sums[pixel];
        for (int i = 0; i < WH_CHANNEL_GROUP; i++)
            sum[i] = panel[depth * WH_CHANNEL_GROUP + i];
        for (int row = 0; row < depth; row++)
            for (int i = 0; i < WH_CHANNEL_GROUP; i++)
                sum[i] = fmaf(patches[row], panel[row * WH_CHANNEL_GROUP + i], sum[i]);
    }
}

wh_nn_kernels wh_nn_kernels_for(unsigned cpu_features)
{
    wh_nn_kernels kernels = {unpack_c, multiply_c};
#if WH_X86
    if (cpu_features & WH_CPU_AVX2)
        wh_nn_kernels_avx2(&kernels);
#else
    (void)cpu_features;
#endif
    return kernels;
}
