/* A thread walks down a strip of eight columns. Each row that it reads is added to all the results
 * that it touches, which wait in registers, so nothing is read twice or shared. The few columns by
 * the left and right edges are done a pixel at a time, by blocks of their own. */
#include "filter/cuda/strips.cuh"

#include "base/numeric.h"
#include "filter/border.h"
#include "image/raster.h"

namespace
{

constexpr int STRIP = 8;
constexpr int MARGIN = 4;
constexpr int MAX_SIDE = 2 * MARGIN + 1;
constexpr int THREADS = 128;
constexpr int ENOUGH_THREADS = 1 << 17; /* to fill a large GPU */
constexpr int ROWS_PER_SQUARED_RADIUS = 12;
constexpr int SMALL_SIDE = 5;
/* Above that side, short strips spend most of their work on their margins, and tiles are faster. */
constexpr int MIN_PIXELS_WHOLE = 6000000;
constexpr int MIN_PIXELS_SPLIT = 2000000;

struct strips_job {
    whorl_raster source, target;
    whorl_border border;
    int strips, rows; /* across the image, and in each */
    int edge_blocks;
    float weights[MAX_SIDE * MAX_SIDE]; /* a square; or a row and then a column */
};

/* A strip's row with its margins, as loaded. */
struct bytes {
    static constexpr int SIZE = sizeof(uint8_t);
    uint32_t words[4];

    __device__ static bytes load(const uint8_t *row)
    {
        const uint2 middle = __ldg(reinterpret_cast<const uint2 *>(row));
        const uint32_t *around = reinterpret_cast<const uint32_t *>(row);
        return {{__ldg(around - 1), middle.x, middle.y, __ldg(around + 2)}};
    }

    /* Set into a float's low bits, which is four times as fast as converting. */
    __device__ float operator[](int i) const
    {
        const uint32_t bits =
            __byte_perm(words[i / 4], __float_as_uint(WH_ROUNDER), 0x7650 + i % 4);
        return __uint_as_float(bits) - WH_ROUNDER;
    }

    __device__ static uint32_t pack(float low, float high, uint32_t above)
    {
        uint32_t packed;
        asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;"
            : "=r"(packed)
            : "r"(__float2int_rn(high)), "r"(__float2int_rn(low)), "r"(above));
        return packed;
    }

    __device__ static void store(uint8_t *row, const float *sums)
    {
        *reinterpret_cast<uint2 *>(row) = {pack(sums[0], sums[1], pack(sums[2], sums[3], 0)),
                                           pack(sums[4], sums[5], pack(sums[6], sums[7], 0))};
    }
};

struct floats {
    static constexpr int SIZE = sizeof(float);
    float4 quads[4];

    __device__ static floats load(const uint8_t *row)
    {
        const float4 *at = reinterpret_cast<const float4 *>(row);
        return {{__ldg(at - 1), __ldg(at), __ldg(at + 1), __ldg(at + 2)}};
    }

    __device__ float operator[](int i) const
    {
        const float4 quad = quads[i / 4];
        return i % 4 == 0 ? quad.x : i % 4 == 1 ? quad.y : i % 4 == 2 ? quad.z : quad.w;
    }

    __device__ static void store(uint8_t *row, const float *sums)
    {
        float4 *at = reinterpret_cast<float4 *>(row);
        at[0] = {sums[0], sums[1], sums[2], sums[3]};
        at[1] = {sums[4], sums[5], sums[6], sums[7]};
    }
};

/* Where a row is little work, the loop around it counts. Elsewhere more code only costs. */
template <typename Row, int SIDE> constexpr bool LIGHT = Row::SIZE == 1 && SIDE <= SMALL_SIDE;

/* The rows that a thread has in flight. */
template <typename Row, int SIDE> constexpr int AHEAD = LIGHT<Row, SIDE> ? 4 : 2;

template <int SIDE> __device__ float dot(const float *weights, const float *samples, float sum)
{
#pragma unroll
    for (int x = 0; x < SIDE; x++)
        sum = fmaf(weights[x], samples[x], sum);
    return sum;
}

/* Adds the products of the kernel's row `y`. */
template <int SIDE, bool SPLIT>
__device__ float add_row(const strips_job &job, int y, const float *samples, float sum)
{
    if (SPLIT)
        return fmaf(job.weights[SIDE + y], dot<SIDE>(job.weights, samples, 0), sum);
    return dot<SIDE>(job.weights + y * SIDE, samples, sum);
}

__host__ __device__ int edge_columns(const strips_job &job)
{
    return job.source.width - job.strips * STRIP;
}

template <int SIDE, bool SPLIT> __device__ void do_edge_pixel(const strips_job &job, int number)
{
    const whorl_raster &source = job.source;
    const int column = number % edge_columns(job);
    const int x = column < STRIP ? column : column + job.strips * STRIP;
    const int y = number / edge_columns(job);
    if (y >= source.height)
        return;
    int places[SIDE];
#pragma unroll
    for (int i = 0; i < SIDE; i++)
        places[i] = wh_border_place(job.border, x + i - SIDE / 2, source.width);
    float sum = 0;
    for (int j = 0; j < SIDE; j++) {
        const int row = wh_border_place(job.border, y + j - SIDE / 2, source.height);
        float samples[SIDE];
#pragma unroll
        for (int i = 0; i < SIDE; i++)
            samples[i] = row == WH_OUTSIDE || places[i] == WH_OUTSIDE
                             ? 0
                             : wh_sample_get(wh_raster_row(&source, row), source.depth, places[i]);
        sum = add_row<SIDE, SPLIT>(job, j, samples, sum);
    }
    wh_sample_set(wh_raster_row(&job.target, y), job.target.depth, x, sum);
}

/* sums[j] belongs to the result that has had the kernel's rows up to j. */
template <typename Row, int SIDE, bool SPLIT>
__device__ void advance(const strips_job &job, const Row &row, float (&sums)[SIDE][STRIP])
{
    float samples[STRIP + SIDE - 1];
#pragma unroll
    for (int i = 0; i < STRIP + SIDE - 1; i++)
        samples[i] = row[MARGIN - SIDE / 2 + i];
#pragma unroll
    for (int j = SIDE - 1; j >= 0; j--)
#pragma unroll
        for (int i = 0; i < STRIP; i++)
            sums[j][i] = add_row<SIDE, SPLIT>(job, j, samples + i, j ? sums[j - 1][i] : 0);
}

/* Most strips are whole and INNER, far from the top and the bottom, and need no checks. */
template <typename Row, int SIDE, bool SPLIT, bool INNER>
__device__ void walk(const strips_job &job, int x, int top, int count)
{
    const uint8_t *in = wh_raster_row(&job.source, INNER ? top - SIDE / 2 : 0) + x * Row::SIZE;
    uint8_t *out = wh_raster_row(&job.target, top) + x * Row::SIZE;
    float sums[SIDE][STRIP] = {};
    for (int y = 1 - SIDE; y < count; y += AHEAD<Row, SIDE>) {
        Row rows[AHEAD<Row, SIDE>];
#pragma unroll
        for (int k = 0; k < AHEAD<Row, SIDE>; k++) {
            const int place =
                INNER ? 0 : wh_border_place(job.border, top + y + k + SIDE / 2, job.source.height);
            rows[k] = place == WH_OUTSIDE ? Row{} : Row::load(in + place * job.source.stride);
            in += INNER ? job.source.stride : 0;
        }
#pragma unroll
        for (int k = 0; k < AHEAD<Row, SIDE>; k++) {
            advance<Row, SIDE, SPLIT>(job, rows[k], sums);
            if (y + k >= 0 && (INNER || y + k < count)) {
                Row::store(out, sums[SIDE - 1]);
                out += job.target.stride;
            }
        }
    }
}

template <typename Row, int SIDE, bool SPLIT>
__device__ void do_strip(const strips_job &job, int number)
{
    const int x = STRIP * (1 + number % job.strips);
    const int top = number / job.strips * job.rows;
    const int left_over = job.source.height - top;
    if (LIGHT<Row, SIDE> && top >= SIDE / 2 && job.rows + SIDE / 2 <= left_over)
        walk<Row, SIDE, SPLIT, true>(job, x, top, job.rows);
    else if (left_over > 0)
        walk<Row, SIDE, SPLIT, false>(job, x, top, wh_min(job.rows, left_over));
}

template <typename Row, int SIDE, bool SPLIT>
__global__ void __launch_bounds__(THREADS) convolve_strips(const __grid_constant__ strips_job job)
{
    const int number = blockIdx.x * THREADS + threadIdx.x;
    if (int(blockIdx.x) < job.edge_blocks)
        do_edge_pixel<SIDE, SPLIT>(job, number);
    else
        do_strip<Row, SIDE, SPLIT>(job, number - job.edge_blocks * THREADS);
}

int divide_up(int value, int unit)
{
    return (value + unit - 1) / unit;
}

/* Zeros around a smaller kernel add nothing, and so leave each sum as it is. */
void centre_weights(const wh_taps &taps, int side, float *weights)
{
    const int left = (side - taps.width) / 2;
    const int top = (side - taps.height) / 2;
    const size_t row_size = taps.width * sizeof(float);
    if (taps.parts) {
        memcpy(weights + left, wh_taps_row(&taps, 0), row_size);
        memcpy(weights + side + top, wh_taps_column(&taps, 0), taps.height * sizeof(float));
    }
    for (int y = 0; !taps.parts && y < taps.height; y++)
        memcpy(weights + (top + y) * side + left, wh_taps_row(&taps, y), row_size);
}

template <typename Row, int SIDE> void queue_sized(const wh_convolution &work, cudaStream_t stream)
{
    strips_job job = {*work.source, *work.target, work.border};
    const int height = job.source.height;
    job.strips = wh_max(job.source.width - STRIP - MARGIN, 0) / STRIP;
    const int most_rows = ROWS_PER_SQUARED_RADIUS * (SIDE / 2) * (SIDE / 2);
    const int rows = wh_clamp(job.strips * height / ENOUGH_THREADS, 1, most_rows);
    job.rows = divide_up(rows + SIDE - 1, AHEAD<Row, SIDE>) * AHEAD<Row, SIDE> - (SIDE - 1);
    job.edge_blocks = divide_up(edge_columns(job) * height, THREADS);
    centre_weights(*work.taps, SIDE, job.weights);
    const int blocks =
        job.edge_blocks + divide_up(job.strips * divide_up(height, job.rows), THREADS);
    if (work.taps->parts)
        convolve_strips<Row, SIDE, true><<<blocks, THREADS, 0, stream>>>(job);
    else
        convolve_strips<Row, SIDE, false><<<blocks, THREADS, 0, stream>>>(job);
}

template <typename Row> void queue(const wh_convolution &job, int side, cudaStream_t stream)
{
    if (side <= 3)
        queue_sized<Row, 3>(job, stream);
    else if (side == 5)
        queue_sized<Row, 5>(job, stream);
    else if (side == 7)
        queue_sized<Row, 7>(job, stream);
    else
        queue_sized<Row, MAX_SIDE>(job, stream);
}

bool is_aligned(const whorl_raster &raster)
{
    const size_t widest_load = raster.depth == WHORL_DEPTH_8 ? sizeof(uint2) : sizeof(float4);
    return (reinterpret_cast<uintptr_t>(raster.samples) | raster.stride) % widest_load == 0;
}

} // namespace

bool wh_queue_strips(const wh_convolution &job, cudaStream_t stream)
{
    const whorl_raster &source = *job.source;
    const int side = wh_max(job.taps->width, job.taps->height);
    if (side > MAX_SIDE || job.taps->parts > 1 || source.channels > 1 ||
        source.depth == WHORL_DEPTH_16 || source.depth != job.target->depth ||
        !is_aligned(source) || !is_aligned(*job.target))
        return false;
    const int least_pixels = job.taps->parts ? MIN_PIXELS_SPLIT : MIN_PIXELS_WHOLE;
    if (side > SMALL_SIDE && int64_t(source.width) * source.height < least_pixels)
        return false;
    (source.depth == WHORL_DEPTH_8 ? queue<bytes> : queue<floats>)(job, side, stream);
    return true;
}
