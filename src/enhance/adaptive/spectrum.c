#include "enhance/adaptive/spectrum.h"

#include <string.h>

#include "base/cpu.h"
#include "enhance/adaptive/spectrum_common.h"

void wh_window_init(wh_fourier_window *window, float period, float periods)
{
    const int radius = window_radius(period, periods);
    *window = (wh_fourier_window){.side = 2 * radius + 1,
                                  .bin_frequency = bin_frequency_for(period),
                                  .simd = wh_enhance_kernels_for(wh_cpu_features())};
    for (int i = 0; i < window->side; i++) {
        const float offset = (float)(i - radius);
        const float hamming = hamming_at(offset, radius);
        for (int bin = 0; bin < WH_BINS; bin++) {
            const float phase = 2 * WH_PI * window->bin_frequency * (float)bin * offset;
            window->basis[i][bin] = hamming * cosf(phase);
            window->basis[i][WH_BINS + bin] = hamming * sinf(phase);
            window->gain[bin] += window->basis[i][bin];
        }
    }
}

static void cut_patch(const wh_plane *detail, int left, int top, int side, float *patch)
{
    const bool inside = left >= 0 && left + side + WH_BINS <= detail->width;
    for (int y = 0; y < side; y++, patch += side) {
        const float *row = wh_plane_row(detail, wh_clamp(top + y, 0, detail->height - 1));
        if (top + y < 0 || top + y >= detail->height)
            memset(patch, 0, (size_t)side * sizeof *patch);
        else if (inside)
            for (int x = 0; x < side; x += WH_BINS) /* whole vectors, though the last spills over */
                memcpy(patch + x, row + left + x, WH_BINS * sizeof *patch);
        else
            for (int x = 0; x < side; x++)
                patch[x] = left + x >= 0 && left + x < detail->width ? row[left + x] : 0;
    }
}

/* The power spectrum of the patch less its window-weighted mean. */
static void transform(const wh_fourier_window *window, const float *patch, spectrum *result)
{
    float both[WH_BASES][WH_BASES];
    window->simd->project(patch, (const float *)window->basis, window->side, both);

    const float mean = both[0][0] / wh_square(window->gain[0]);
    for (int v = 0; v < WH_BINS; v++) {
        for (int u = 0; u < WH_BINS; u++) {
            const float cos_cos = both[v][u] - mean * window->gain[v] * window->gain[u];
            set_powers(result, u, v, cos_cos, both[v][WH_BINS + u], both[WH_BINS + v][u],
                       both[WH_BINS + v][WH_BINS + u]);
        }
    }
}

static float greatest(const float values[WH_BINS])
{
    float best = 0;
    for (int u = 0; u < WH_BINS; u++)
        best = wh_maxf(best, values[u]);
    return best;
}

/* This and the next take a row at a time, without branches, which would be coin tosses. */
static peak highest_peak(const spectrum *bins)
{
    float heights[WH_BINS] = {0};
    int rows[WH_BINS] = {0};
    for (int v = 1 - TOP_BIN; v < TOP_BIN; v++) {
        float line[WH_BINS + 2] = {power_at(bins, -1, v)};
        memcpy(line + 1, bins->power[TOP_BIN + v], sizeof *bins->power);
#pragma omp simd
        for (int u = 0; u < WH_BINS; u++) {
            const float around =
                wh_maxf(wh_maxf(line[u], line[u + 2]),
                        wh_maxf(bins->power[TOP_BIN + v - 1][u], bins->power[TOP_BIN + v + 1][u]));
            const float height = line[u + 1] * (float)(in_band(u, v) & (line[u + 1] >= around));
            /* Written in one line, GCC makes a branch of it, and GCC 14's UBSan miscompiles it. */
            const int higher = -(height > heights[u]);
            rows[u] += (v - rows[u]) & higher;
            heights[u] = wh_maxf(height, heights[u]);
        }
    }
    peak best = {.power = TINY_POWER};
    for (int u = 0; u < WH_BINS; u++)
        best = heights[u] > best.power ? (peak){u, rows[u], heights[u]} : best;
    return best;
}

/* The most power outside the lobes of the peak and of its overtone, which unequal ridges and
 * valleys give it. A rival need not be a summit: the spectrum of an edge is one long crest. */
static float rival_power(const spectrum *bins, float peak_u, float peak_v, float lobe)
{
    float best[WH_BINS] = {0};
    for (int v = 1 - TOP_BIN; v < TOP_BIN; v++) {
#pragma omp simd
        for (int u = 0; u < WH_BINS; u++) {
            const int counts = in_band(u, v) & !in_lobe(u, v, peak_u, peak_v, lobe) &
                               !in_lobe(u, v, 2 * peak_u, 2 * peak_v, lobe);
            best[u] = wh_maxf(best[u], bins->power[TOP_BIN + v][u] * (float)counts);
        }
    }
    return greatest(best);
}

wh_wave wh_dominant_wave(const wh_fourier_window *window, const wh_plane *detail, int x, int y)
{
    float patch[WH_WINDOW_MAX_SIDE * WH_WINDOW_MAX_SIDE + WH_BINS];
    const int side = window->side;
    cut_patch(detail, x - side / 2, y - side / 2, side, patch);
    memset(patch + (ptrdiff_t)side * side, 0, WH_BINS * sizeof *patch);
    window->simd->quantise(patch, side * side);
    spectrum bins;
    transform(window, patch, &bins);

    const peak top = highest_peak(&bins);
    if (!in_band(top.u, top.v))
        return (wh_wave){0};
    float power = top.power;
    const float u = (float)top.u + interpolate(&bins, top, 1, 0, &power);
    const float v = (float)top.v + interpolate(&bins, top, 0, 1, &power);
    const float rival = rival_power(&bins, u, v, lobe_radius(side, window->bin_frequency));
    return wave_of(u, v, power, rival, window->bin_frequency, window->gain[0]);
}
