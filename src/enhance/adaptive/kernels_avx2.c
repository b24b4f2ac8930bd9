#include "enhance/adaptive/kernels.h"

#include <immintrin.h>

#include "enhance/adaptive/smqt_common.h"
#include "enhance/adaptive/spectrum.h"

enum {
    LANES = 8,
    VECTORS = WH_SUM_LANES / LANES,
    ROWS_AT_ONCE = 4, /* of the products: eight sums, which hides the additions' latency */
};

static __m256 add_product(__m256 sum, __m256 a, __m256 b)
{
    return _mm256_add_ps(sum, _mm256_mul_ps(a, b));
}

static __m256i first_lanes(int count)
{
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

static float fold(const __m256 sums[VECTORS])
{
    const __m256 eight =
        _mm256_add_ps(_mm256_add_ps(sums[0], sums[2]), _mm256_add_ps(sums[1], sums[3]));
    const __m128 four = _mm_add_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps(eight, 1));
    const __m128 two = _mm_add_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)));
}

static float sum_above(const float *values, int count, float floor, int *above)
{
    const __m256 bound = _mm256_set1_ps(floor);
    __m256 sums[VECTORS] = {0};
    int counted = 0;
    for (int first = 0; first < count; first += WH_SUM_LANES) {
        const bool whole = first + WH_SUM_LANES <= count;
        for (int v = 0, at = first; v < VECTORS; v++, at += LANES) {
            const __m256i present = whole ? _mm256_set1_epi32(-1) : first_lanes(count - at);
            const __m256 some = whole ? _mm256_loadu_ps(values + at)
                                      : _mm256_maskload_ps(values + wh_min(at, count), present);
            const __m256 over =
                _mm256_and_ps(_mm256_cmp_ps(some, bound, _CMP_GT_OQ), _mm256_castsi256_ps(present));
            sums[v] = _mm256_add_ps(sums[v], _mm256_and_ps(some, over));
            counted += wh_count_bits((unsigned)_mm256_movemask_ps(over));
        }
    }
    *above = counted;
    return fold(sums);
}

static void quantise(float *values, int count)
{
    int above;
    const float sum = sum_above(values, count, -INFINITY, &above);
    const float upper_sum = sum_above(values, count, sum / (float)count, &above);
    const splits at = splits_of(sum, count, upper_sum, above);
#pragma omp simd
    for (int i = 0; i < count; i++)
        values[i] = quantised(values[i], at);
}

/* Eight columns against the cosines (`sign` 1) or the sines (-1), from the middle row outwards. */
static inline void project_columns(const float *middle, const float *weights, int side, int sign,
                                   __m256 sums[WH_BINS])
{
    __m256 own[WH_BINS];
    for (int bin = 0; bin < WH_BINS; bin++)
        own[bin] = _mm256_mul_ps(_mm256_set1_ps(weights[bin]), _mm256_loadu_ps(middle));
    for (ptrdiff_t i = 1; i <= side / 2; i++) {
        const __m256 below = _mm256_loadu_ps(middle + i * side);
        const __m256 above = _mm256_loadu_ps(middle - i * side);
        const __m256 folded = sign > 0 ? _mm256_add_ps(below, above) : _mm256_sub_ps(below, above);
        for (int bin = 0; bin < WH_BINS; bin++)
            own[bin] = add_product(own[bin], _mm256_set1_ps(weights[i * WH_BASES + bin]), folded);
    }
    for (int bin = 0; bin < WH_BINS; bin++)
        sums[bin] = own[bin];
}

static void project(const float *patch, const float *basis, int side,
                    float products[WH_BASES][WH_BASES])
{
    const ptrdiff_t radius = side / 2;
    __m256 columns[WH_WINDOW_MAX_SIDE / LANES + 1][WH_BASES];
    for (ptrdiff_t x = 0; x < side; x += LANES) {
        const float *middle = patch + radius * side + x;
        const float *weights = basis + radius * WH_BASES;
        project_columns(middle, weights, side, 1, columns[x / LANES]);
        project_columns(middle, weights + WH_BINS, side, -1, columns[x / LANES] + WH_BINS);
    }
    for (int first = 0; first < WH_BASES; first += ROWS_AT_ONCE) {
        __m256 sums[ROWS_AT_ONCE][2] = {0};
        for (size_t x = 0; x < (size_t)side; x++) {
            const __m256 cosines = _mm256_loadu_ps(basis + x * WH_BASES);
            const __m256 sines = _mm256_loadu_ps(basis + x * WH_BASES + WH_BINS);
            for (int row = 0; row < ROWS_AT_ONCE; row++) {
                const __m256 value = _mm256_set1_ps(columns[x / LANES][first + row][x % LANES]);
                sums[row][0] = add_product(sums[row][0], value, cosines);
                sums[row][1] = add_product(sums[row][1], value, sines);
            }
        }
        for (int row = 0; row < ROWS_AT_ONCE; row++) {
            _mm256_storeu_ps(products[first + row], sums[row][0]);
            _mm256_storeu_ps(products[first + row] + WH_BINS, sums[row][1]);
        }
    }
}

static __m256 apply_tap(__m256 sum, const wh_ridge_tap *tap, const float *half)
{
    return add_product(
        sum, _mm256_set1_ps(tap->weight),
        _mm256_add_ps(_mm256_loadu_ps(half + tap->offset), _mm256_loadu_ps(half - tap->offset)));
}

static void filter(const wh_ridge_tap *taps, int count, const float *upper, const float *lower,
                   float block[2][WH_HALF_BLOCK])
{
    __m256 sums[2] = {0};
    for (const wh_ridge_tap *tap = taps; tap < taps + count; tap++) {
        sums[0] = apply_tap(sums[0], tap, upper);
        sums[1] = apply_tap(sums[1], tap, lower);
    }
    _mm256_storeu_ps(block[0], sums[0]);
    _mm256_storeu_ps(block[1], sums[1]);
}

const wh_enhance_kernels wh_enhance_kernels_avx2 = {quantise, project, filter};
