/* The inner loops of convolution, for any width of vector. The including file defines `vector`,
 * LANES, GROUP (4), and load, store, spread, fused, load_8, load_16, store_16 and store_group_8. */
#ifndef WH_FILTER_CONVOLVE_ROWS_X86_H
#define WH_FILTER_CONVOLVE_ROWS_X86_H

#include <string.h>

#include "filter/convolve_rows.h"
#include "image/raster.h"

#define UNROLLED _Pragma("GCC unroll 8")
#define INLINED static inline __attribute__((always_inline))

enum {
    SPAN = GROUP * LANES
};

_Static_assert(WH_ROW_BLOCK % (2 * SPAN) == 0, "a block holds whole steps of every loop");

/* A last step that would pass the end steps back instead, and does some samples twice. */
INLINED int within(int at, int count, int size)
{
    return at + size <= count ? at : count - size;
}

static void widen(const void *in, whorl_depth depth, int count, float *out)
{
    if (depth == WHORL_DEPTH_FLOAT) {
        memcpy(out, in, (size_t)count * sizeof *out);
    } else if (count < SPAN) {
        wh_row_kernels_c.widen(in, depth, count, out);
    } else {
        for (int next = 0; next < count; next += SPAN) {
            const int start = within(next, count, SPAN);
            UNROLLED
            for (int v = 0; v < GROUP; v++) {
                const int at = start + v * LANES;
                store(out + at, depth == WHORL_DEPTH_8 ? load_8((const uint8_t *)in + at)
                                                       : load_16((const uint16_t *)in + at));
            }
        }
    }
}

static void narrow(const float *in, whorl_depth depth, int count, void *out)
{
    if (depth == WHORL_DEPTH_FLOAT)
        memcpy(out, in, (size_t)count * sizeof *in);
    else if (count < SPAN)
        wh_row_kernels_c.narrow(in, depth, count, out);
    else if (depth == WHORL_DEPTH_8)
        for (int next = 0; next < count; next += SPAN) {
            const int at = within(next, count, SPAN);
            store_group_8((uint8_t *)out + at, in + at);
        }
    else
        for (int next = 0; next < count; next += LANES) {
            const int at = within(next, count, LANES);
            store_16((uint16_t *)out + at, load(in + at));
        }
}

static void across(const float *in, const float *weights, int width, int step, int count,
                   float *out)
{
    for (int at = 0; at < count; at += 2 * SPAN) {
        vector sums[2 * GROUP] = {0};
        for (int x = 0; x < width; x++) {
            const vector weight = spread(weights[x]);
            UNROLLED
            for (int v = 0; v < 2 * GROUP; v++)
                sums[v] = fused(weight, load(in + at + x * step + v * LANES), sums[v]);
        }
        UNROLLED
        for (int v = 0; v < 2 * GROUP; v++)
            store(out + at + v * LANES, sums[v]);
    }
}

typedef struct row_pair {
    vector upper[GROUP], lower[GROUP];
} row_pair;

/* `weights` are the upper row's; the lower row's come just before them. */
INLINED void add_row(row_pair *sums, const float *in, const float *weights, int width, int step,
                     bool to_upper, bool to_lower)
{
    for (int x = 0; x < width; x++, in += step) {
        UNROLLED
        for (int v = 0; v < GROUP; v++) {
            vector samples = load(in + v * LANES);
            __asm__("" : "+v"(samples)); /* or the compiler loads it once for each row */
            if (to_upper)
                sums->upper[v] = fused(spread(weights[x]), samples, sums->upper[v]);
            if (to_lower)
                sums->lower[v] = fused(spread(weights[x - width]), samples, sums->lower[v]);
        }
    }
}

INLINED void add_rows(row_pair *sums, const float *const *rows, int at, const float *weights,
                      int width, int height, int step)
{
    add_row(sums, rows[0] + at, weights, width, step, true, false);
    for (int y = 1; y < height; y++)
        add_row(sums, rows[y] + at, weights + y * width, width, step, true, true);
    add_row(sums, rows[height] + at, weights + height * width, width, step, false, true);
}

INLINED void down_sized(const float *const *rows, const wh_taps *taps, int width, int height,
                        int parts, int step, int count, float *upper, float *lower)
{
    for (int at = 0; at < count; at += SPAN) {
        row_pair sums = {0};
        if (!parts)
            add_rows(&sums, rows, at, taps->weights, width, height, step);
        for (int part = 0; part < parts; part++)
            add_rows(&sums, rows, at + part * step, wh_taps_column(taps, part), 1, height, 0);
        UNROLLED
        for (int v = 0; v < GROUP; v++) {
            store(upper + at + v * LANES, sums.upper[v]);
            store(lower + at + v * LANES, sums.lower[v]);
        }
    }
}

/* With its size known, a small kernel's loops are unrolled. */
static void down(const float *const *rows, const wh_taps *taps, int step, int count, float *upper,
                 float *lower)
{
    const int width = taps->width;
    const int height = taps->height;
    if (taps->parts)
        down_sized(rows, taps, width, height, taps->parts, step, count, upper, lower);
    else if (width == 3 && height == 3)
        down_sized(rows, taps, 3, 3, 0, step, count, upper, lower);
    else if (width == 5)
        down_sized(rows, taps, 5, height, 0, step, count, upper, lower);
    else
        down_sized(rows, taps, width, height, 0, step, count, upper, lower);
}

#endif
