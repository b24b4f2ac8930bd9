#include "filter/convolve_rows.h"

#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "image/raster.h"

static void widen(const void *in, whorl_depth depth, int count, float *out)
{
    for (int i = 0; i < count; i++)
        out[i] = wh_sample_get(in, depth, (size_t)i);
}

static void add_products(const float *in, const float *weights, int width, int step, int count,
                         float *sums)
{
    for (int x = 0; x < width; x++)
        for (int i = 0; i < count; i++)
            sums[i] = fmaf(weights[x], in[i + x * step], sums[i]);
}

static void across(const float *in, const float *weights, int width, int step, int count,
                   float *out)
{
    memset(out, 0, (size_t)count * sizeof *out);
    add_products(in, weights, width, step, count, out);
}

static void one_row(const float *const *rows, const wh_taps *taps, int step, int count, float *out)
{
    memset(out, 0, (size_t)count * sizeof *out);
    for (int y = 0; !taps->parts && y < taps->height; y++)
        add_products(rows[y], wh_taps_row(taps, y), taps->width, step, count, out);
    for (int part = 0; part < taps->parts; part++)
        for (int y = 0; y < taps->height; y++)
            add_products(rows[y] + part * step, wh_taps_column(taps, part) + y, 1, 0, count, out);
}

static void down(const float *const *rows, const wh_taps *taps, int step, int count, float *upper,
                 float *lower)
{
    one_row(rows, taps, step, count, upper);
    one_row(rows + 1, taps, step, count, lower);
}

static void narrow(const float *in, whorl_depth depth, int count, void *out)
{
    for (int i = 0; i < count; i++)
        wh_sample_set(out, depth, (size_t)i, in[i]);
}

const wh_row_kernels wh_row_kernels_c = {widen, across, down, narrow};

const wh_row_kernels *wh_row_kernels_for(unsigned features)
{
#if WH_X86
    if (features & WH_CPU_AVX512)
        return &wh_row_kernels_avx512;
    if (features & WH_CPU_AVX2)
        return &wh_row_kernels_avx2;
#endif
    (void)features;
    return &wh_row_kernels_c;
}
