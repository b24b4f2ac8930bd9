#include "enhance/adaptive/kernels.h"

#include <string.h>

#include "base/cpu.h"
#include "enhance/adaptive/smqt_common.h"

/* Of the values above `floor`. */
static float sum_above(const float *values, int count, float floor, int *above)
{
    float sums[WH_SUM_LANES] = {0};
    int counted = 0;
    for (int first = 0; first < count; first += WH_SUM_LANES) {
        for (int lane = 0; lane < wh_min(WH_SUM_LANES, count - first); lane++) {
            const float value = values[first + lane];
            sums[lane] += value > floor ? value : 0;
            counted += value > floor;
        }
    }
    for (int half = WH_SUM_LANES / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; lane++)
            sums[lane] += sums[lane + half];
    *above = counted;
    return sums[0];
}

static void quantise(float *values, int count)
{
    int above;
    const float sum = sum_above(values, count, -INFINITY, &above);
    const float upper_sum = sum_above(values, count, sum / (float)count, &above);
    const splits at = splits_of(sum, count, upper_sum, above);
    for (int i = 0; i < count; i++)
        values[i] = quantised(values[i], at);
}

/* Rows that mirror each other share their multiplications. */
static void project_column(const float *middle, const float *basis, int side, float sums[WH_BASES])
{
    const ptrdiff_t radius = side / 2;
    for (int base = 0; base < WH_BASES; base++)
        sums[base] = basis[radius * WH_BASES + base] * *middle;
    for (ptrdiff_t i = 1; i <= radius; i++) {
        const float *weights = basis + (radius + i) * WH_BASES;
        const float even = middle[i * side] + middle[-i * side];
        const float odd = middle[i * side] - middle[-i * side];
        for (int bin = 0; bin < WH_BINS; bin++) {
            sums[bin] += weights[bin] * even;
            sums[WH_BINS + bin] += weights[WH_BINS + bin] * odd;
        }
    }
}

static void project(const float *patch, const float *basis, int side,
                    float products[WH_BASES][WH_BASES])
{
    memset(products, 0, WH_BASES * sizeof *products);
    for (ptrdiff_t x = 0; x < side; x++) {
        float column[WH_BASES];
        project_column(patch + (ptrdiff_t)(side / 2) * side + x, basis, side, column);
        for (int down = 0; down < WH_BASES; down++)
#pragma omp simd
            for (int across = 0; across < WH_BASES; across++)
                products[down][across] += column[down] * basis[x * WH_BASES + across];
    }
}

static void filter(const wh_ridge_tap *taps, int count, const float *upper, const float *lower,
                   float block[2][WH_HALF_BLOCK])
{
    float sums[2][WH_HALF_BLOCK] = {{0}};
    for (const wh_ridge_tap *tap = taps; tap < taps + count; tap++) {
#pragma omp simd
        for (int i = 0; i < WH_HALF_BLOCK; i++) {
            sums[0][i] += tap->weight * (upper[i + tap->offset] + upper[i - tap->offset]);
            sums[1][i] += tap->weight * (lower[i + tap->offset] + lower[i - tap->offset]);
        }
    }
    memcpy(block, sums, sizeof sums);
}

const wh_enhance_kernels *wh_enhance_kernels_for(unsigned cpu_features)
{
    static const wh_enhance_kernels plain = {quantise, project, filter};
#if WH_X86
    if (cpu_features & WH_CPU_AVX2)
        return &wh_enhance_kernels_avx2;
#endif
    (void)cpu_features;
    return &plain;
}
