/* The twin of period.c. A block takes a tile, and each of its warps one line's FFT at a time. */
#include "enhance/adaptive/adaptive_common.h"
#include "enhance/adaptive/cuda/batch.cuh"
#include "enhance/adaptive/period_common.h"

namespace wh_enhance
{
namespace
{

constexpr int TILE_WARPS = 16;
constexpr int TILE_THREADS = TILE_WARPS * WARP;
constexpr int TILE_BITS = 8;
static_assert(TILE == 1 << TILE_BITS && RINGS <= TILE_THREADS, "");

/* Powers are summed as integers: the largest image's come to less than 2^60. */
using ring_sums = unsigned long long[RINGS];

/* The image's scratch holds the rings, and then each tile's rows of RINGS bins. */
struct alignas(float2) analysis {
    ring_sums rings;
};

struct tile {
    const uint8_t *corner; /* above left of the first pixel */
    int stride, width, height;
    float2 *bins; /* [u][y] */
};

struct workspace {
    float2 turns[TILE / 2];
    float2 lines[TILE_WARPS][TILE];
    ring_sums rings;
};

__device__ analysis &analysis_of(const image_state &work)
{
    return *static_cast<analysis *>(work.scratch);
}

/* The outermost pixels have no median. */
__host__ __device__ int tiles_along(int length)
{
    return (length - 2 + TILE - 1) / TILE;
}

__device__ tile tile_of(const image_state &work, int number)
{
    const int columns = tiles_along(work.width());
    const int rows = tiles_along(work.height());
    const int column = number % columns;
    const int left = cut(work.width() - 2, column, columns);
    const int top = cut(work.height() - 2, number / columns, rows);
    return {work.quantised + top * work.width() + left, work.width(),
            cut(work.width() - 2, column + 1, columns) - left,
            cut(work.height() - 2, number / columns + 1, rows) - top,
            reinterpret_cast<float2 *>(&analysis_of(work) + 1) +
                (column * work.height() + top) * RINGS};
}

__device__ int median_at(const tile &part, int x, int y)
{
    uint8_t low[3], mid[3], high[3];
    for (int i = 0; i < 3; i++) {
        const uint8_t *top = part.corner + y * part.stride + x + i;
        const uint8_t a = top[0], b = top[part.stride], c = top[2 * part.stride];
        low[i] = least(least(a, b), c);
        mid[i] = middle(a, b, c);
        high[i] = most(most(a, b), c);
    }
    return middle(most(most(low[0], low[1]), low[2]), middle(mid[0], mid[1], mid[2]),
                  least(least(high[0], high[1]), high[2]));
}

__device__ float mean_median(const tile &part)
{
    const int area = part.width * part.height;
    int sum = 0;
    for (int i = threadIdx.x; i < area; i += TILE_THREADS)
        sum += median_at(part, i % part.width, i / part.width);
    return float(double(block_sum(sum)) / area);
}

/* The warp's radix-2 FFT of source(0) to source(TILE - 1), which it returns. */
template <typename Source> __device__ const float2 *fft(workspace &shared, Source source)
{
    float2 *line = shared.lines[warp()];
    __syncwarp();
    for (int i = lane(); i < TILE; i += WARP)
        line[__brev(i) >> (32 - TILE_BITS)] = source(i);
    for (int half = 1; half < TILE; half *= 2) {
        __syncwarp();
        for (int pair = lane(); pair < TILE / 2; pair += WARP) {
            const int within = pair & (half - 1);
            const int first = 2 * pair - within;
            const float2 turn = shared.turns[within * (TILE / 2 / half)];
            const float2 a = line[first], b = line[first + half];
            const float2 turned = {b.x * turn.x - b.y * turn.y, b.x * turn.y + b.y * turn.x};
            line[first] = {a.x + turned.x, a.y + turned.y};
            line[first + half] = {a.x - turned.x, a.y - turned.y};
        }
    }
    __syncwarp();
    return line;
}

__device__ void transform_rows(const tile &part, workspace &shared)
{
    const float mean = mean_median(part);
    for (int y = warp(); y < part.height; y += TILE_WARPS) {
        const float2 *line = fft(shared, [&](int x) {
            return float2{x < part.width ? median_at(part, x, y) - mean : 0, 0};
        });
        for (int u = lane(); u < RINGS; u += WARP)
            part.bins[u * part.height + y] = line[u];
    }
}

__device__ void add_columns(const tile &part, workspace &shared)
{
    for (int u = warp(); u < RINGS; u += TILE_WARPS) {
        const float2 *line = fft(shared, [&](int y) {
            return y < part.height ? part.bins[u * part.height + y] : float2{};
        });
        for (int v = 1 - RINGS + lane(); v < RINGS; v += WARP) {
            const int ring = wh_round(sqrtf(float(u * u + v * v)));
            const float2 bin = line[(v + TILE) % TILE];
            if (ring < RINGS)
                atomicAdd(&shared.rings[ring], __float2ull_rn(bin.x * bin.x + bin.y * bin.y));
        }
    }
}

__global__ void clear_rings(image_state *states)
{
    analysis_of(states[blockIdx.x]).rings[threadIdx.x] = 0;
}

__global__ void __launch_bounds__(TILE_THREADS) add_tiles(image_state *states)
{
    __shared__ workspace shared;
    const image_state &work = states[blockIdx.y];
    const int thread = threadIdx.x;
    if (thread < TILE / 2)
        sincospif(-2.0f * thread / TILE, &shared.turns[thread].y, &shared.turns[thread].x);
    if (thread < RINGS)
        shared.rings[thread] = 0;
    __syncthreads();
    const int tiles = tiles_along(work.width()) * tiles_along(work.height());
    for (int number = blockIdx.x; number < tiles; number += gridDim.x) {
        const tile part = tile_of(work, number);
        transform_rows(part, shared);
        __syncthreads();
        add_columns(part, shared);
    }
    __syncthreads();
    if (thread < RINGS)
        atomicAdd(&analysis_of(work).rings[thread], shared.rings[thread]);
}

__global__ void choose_period(image_state *states)
{
    __shared__ double rings[RINGS];
    image_state &work = states[blockIdx.x];
    rings[threadIdx.x] = double(analysis_of(work).rings[threadIdx.x]);
    __syncthreads();
    if (threadIdx.x == 0)
        work.ridges.typical_period = believed_period(peak_period(rings), work.latent);
}

} // namespace

size_t period_scratch_size(int width, int height)
{
    return sizeof(analysis) + size_t(tiles_along(width)) * height * RINGS * sizeof(float2);
}

void global_period(const batch &all)
{
    const int smallest_usual_tile = TILE / 2 * (TILE / 2);
    clear_rings<<<all.count, RINGS, 0, all.stream>>>(all.states);
    add_tiles<<<all.grid(all.mean_pixels, smallest_usual_tile), TILE_THREADS, 0, all.stream>>>(
        all.states);
    choose_period<<<all.count, RINGS, 0, all.stream>>>(all.states);
}

} // namespace wh_enhance
