/* The twin of spectrum.c. One warp examines one window. */
#ifndef WH_ENHANCE_ADAPTIVE_CUDA_SPECTRUM_CUH
#define WH_ENHANCE_ADAPTIVE_CUDA_SPECTRUM_CUH

#include "enhance/adaptive/cuda/batch.cuh"
#include "enhance/adaptive/smqt_common.h"
#include "enhance/adaptive/spectrum_common.h"

namespace wh_enhance
{

struct alignas(16) basis_row {
    float bases[WH_BASES];
};

struct window {
    basis_row basis[WH_WINDOW_MAX_SIDE];
    float gain[WH_BINS];
    int side;
    float bin_frequency;
};

/* A warp's shared memory. */
struct wave_room {
    float columns[WARP][WH_BASES + 1]; /* padded, so that lanes fall in different banks */
    spectrum bins;
};

/* Zero beyond the image. */
struct patch {
    wh_plane detail;
    int left, top, side;

    __device__ float operator()(int x, int y) const
    {
        const bool inside = unsigned(left + x) < detail.width && unsigned(top + y) < detail.height;
        return inside ? __ldg(&detail.values[(top + y) * detail.width + left + x]) : 0;
    }
};

__device__ inline void init_window(window &shape, float period, float periods)
{
    const int radius = window_radius(period, periods);
    const float bin_frequency = bin_frequency_for(period);
    for (int bin = 0; bin < WH_BINS; bin++) {
        float gain = 0;
        for (int i = lane(); i <= 2 * radius; i += WARP) {
            const float offset = float(i - radius);
            const float phase = 2 * WH_PI * bin_frequency * float(bin) * offset;
            gain += shape.basis[i].bases[bin] = hamming_at(offset, radius) * cosf(phase);
            shape.basis[i].bases[WH_BINS + bin] = hamming_at(offset, radius) * sinf(phase);
        }
        gain = warp_sum(gain);
        if (lane() == 0)
            shape.gain[bin] = gain;
    }
    if (lane() == 0) {
        shape.side = 2 * radius + 1;
        shape.bin_frequency = bin_frequency;
    }
}

/* The sum and the count of the values above `floor`. */
__device__ inline float sum_above(const patch &values, float floor, int &count)
{
    float sum = 0;
    int own_count = 0;
    for (int x = lane(); x < values.side; x += WARP) {
        for (int y = 0; y < values.side; y++) {
            const float next = values(x, y);
            sum += next > floor ? next : 0;
            own_count += next > floor;
        }
    }
    count = warp_sum(own_count);
    return warp_sum(sum);
}

__device__ inline splits find_splits(const patch &values)
{
    int count, upper_count;
    const float sum = sum_above(values, -INFINITY, count);
    const float upper_sum = sum_above(values, sum / count, upper_count);
    return splits_of(sum, count, upper_sum, upper_count);
}

/* The products of one column of the quantised patch with each base. */
__device__ inline void transform_column(const window &shape, const patch &values, splits at, int x,
                                        float *result)
{
    float sums[WH_BASES] = {};
    for (int y = 0; y < values.side; y++) {
        const float level = quantised(values(x, y), at);
        const basis_row row = shape.basis[y];
        for (int base = 0; base < WH_BASES; base++)
            sums[base] = fmaf(level, row.bases[base], sums[base]);
    }
    for (int base = 0; base < WH_BASES; base++)
        result[base] = sums[base];
}

/* Columns go first, one to a lane. Then each lane sums them for its own few bins. */
__device__ inline void transform(const window &shape, const patch &values, wave_room &shared)
{
    constexpr int ROWS_AT_ONCE = WARP / WH_BINS;
    constexpr int OWN_BINS = WH_BINS / ROWS_AT_ONCE;
    const splits at = find_splits(values);
    const int u = lane() % WH_BINS;
    const int first_v = lane() / WH_BINS;
    float sums[OWN_BINS][2][2] = {}; /* cosine or sine down, by cosine or sine across */
    for (int first = 0; first < values.side; first += WARP) {
        __syncwarp();
        if (first + lane() < values.side)
            transform_column(shape, values, at, first + lane(), shared.columns[lane()]);
        __syncwarp();
        for (int x = first; x < min(first + WARP, values.side); x++)
            for (int i = 0; i < OWN_BINS; i++)
                for (int down = 0; down < 2; down++)
                    for (int across = 0; across < 2; across++)
                        sums[i][down][across] = fmaf(
                            shared.columns[x - first][down * WH_BINS + first_v + i * ROWS_AT_ONCE],
                            shape.basis[x].bases[across * WH_BINS + u], sums[i][down][across]);
    }
    const float mean = __shfl_sync(~0U, sums[0][0][0], 0) / wh_square(shape.gain[0]);
    for (int i = 0; i < OWN_BINS; i++) {
        const int v = first_v + i * ROWS_AT_ONCE;
        set_powers(&shared.bins, u, v, sums[i][0][0] - mean * shape.gain[v] * shape.gain[u],
                   sums[i][0][1], sums[i][1][0], sums[i][1][1]);
    }
    __syncwarp();
}

/* The bins that may hold a peak, numbered in the order in which the C twin tries them. */
constexpr int INNER_BINS = (2 * TOP_BIN - 1) * TOP_BIN;

__device__ inline peak inner_bin(const spectrum &bins, int number)
{
    const int u = number % TOP_BIN;
    const int v = number / TOP_BIN + 1 - TOP_BIN;
    return {u, v, power_at(&bins, u, v)};
}

/* Its power is 0 if there is none. Of equal peaks, the first wins. */
__device__ inline peak highest_peak(const spectrum &bins)
{
    unsigned long long best = 0;
    for (int number = lane(); number < INNER_BINS; number += WARP) {
        const peak bin = inner_bin(bins, number);
        if (bin.power > TINY_POWER && in_band(bin.u, bin.v) && is_summit(&bins, bin.u, bin.v))
            best = max(best, 1ULL * wh_float_bits(bin.power) << 32 | ~unsigned(number));
    }
    best = warp_max(best);
    return best ? inner_bin(bins, int(~unsigned(best))) : peak{};
}

__device__ inline float rival_power(const spectrum &bins, float u, float v, float lobe)
{
    float best = 0;
    for (int number = lane(); number < INNER_BINS; number += WARP) {
        const peak bin = inner_bin(bins, number);
        if (in_band(bin.u, bin.v) && !in_lobe(bin.u, bin.v, u, v, lobe) &&
            !in_lobe(bin.u, bin.v, 2 * u, 2 * v, lobe))
            best = wh_maxf(best, bin.power);
    }
    return warp_max(best);
}

/* Every lane gets the same wave. */
__device__ inline wh_wave dominant_wave(const window &shape, const wh_plane &detail, int x, int y,
                                        wave_room &shared)
{
    const int side = shape.side;
    transform(shape, {detail, x - side / 2, y - side / 2, side}, shared);
    const peak top = highest_peak(shared.bins);
    if (top.power == 0)
        return {};
    float power = top.power;
    const float u = top.u + interpolate(&shared.bins, top, 1, 0, &power);
    const float v = top.v + interpolate(&shared.bins, top, 0, 1, &power);
    const float rival = rival_power(shared.bins, u, v, lobe_radius(side, shape.bin_frequency));
    return wave_of(u, v, power, rival, shape.bin_frequency, shape.gain[0]);
}

} // namespace wh_enhance

#endif
