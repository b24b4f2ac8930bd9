/* The twin of filter.c. A warp makes each kernel of an image's bank. Then a block filters a tile
 * from shared memory, with a thread for each column of the pixels that share a kernel. */
#include "enhance/adaptive/cuda/batch.cuh"
#include "enhance/adaptive/filter_common.h"

namespace wh_enhance
{
namespace
{

constexpr int KERNELS = PERIODS * DIRECTIONS;
constexpr int MAX_RADIUS = 28; /* of the long kernel of the bank's longest period */
static_assert(WH_MAX_PERIOD == 20 && PERIODS - 1 - TYPICAL == 5, "MAX_RADIUS follows from these");
constexpr int TILE = WARP;
constexpr int PADDED = TILE + 2 * MAX_RADIUS;
static_assert(WARPS * BLOCK == TILE && KERNELS % WARPS == 0, "the warps share the work evenly");

/* The half plane y >= 0, row by row, with zeros for the taps that are left out. */
struct kernel {
    int radius;
    float weights[(MAX_RADIUS + 1) * (2 * MAX_RADIUS + 1)];
};

__device__ kernel *bank_of(const image_state &work)
{
    return static_cast<kernel *>(work.scratch);
}

__global__ void __launch_bounds__(THREADS) make_kernels(image_state *states, wh_kernel_shape shape)
{
    const image_state &work = states[blockIdx.y];
    const int number = blockIdx.x * WARPS + warp();
    const float period = bank_period(work.ridges.typical_period, number / DIRECTIONS);
    const float direction = WH_PI * float(number % DIRECTIONS) / DIRECTIONS;
    const float cosine = cosf(direction);
    const float sine = sinf(direction);
    const int radius = kernel_radius(shape, period, cosine, sine);
    const int side = 2 * radius + 1;
    const auto each_tap = [&](auto use) {
        for (int i = lane(); i < (radius + 1) * side; i += WARP) {
            float across;
            const float weight =
                tap_envelope(shape, period, cosine, sine, i % side - radius, i / side, &across);
            use(i, i < radius ? 0 : weight, cosf(2 * WH_PI * across));
        }
    };

    kernel_sums sums = {};
    each_tap([&](int, float weight, float wave) { add_tap(&sums, weight, wave); });
    sums = {warp_sum(sums.envelope), warp_sum(sums.wave), warp_sum(sums.squared_wave)};
    kernel &made = bank_of(work)[number];
    each_tap([&](int i, float weight, float wave) {
        made.weights[i] = tap_weight(&sums, weight, wave);
    });
    if (lane() == 0)
        made.radius = radius;
}

/* The tile, and as much around it as the bank's kernels reach. Zero beyond the image. */
__device__ void load_tile(const wh_plane &source, int left, int top, int margin,
                          float (*padded)[PADDED])
{
    for (int y = warp() - margin; y < TILE + margin; y += WARPS) {
        for (int x = lane() - margin; x < TILE + margin; x += WARP) {
            const bool inside =
                unsigned(left + x) < source.width && unsigned(top + y) < source.height;
            padded[MAX_RADIUS + y][MAX_RADIUS + x] =
                inside ? wh_plane_row(&source, top + y)[left + x] : 0;
        }
    }
}

/* `top` is the first of a column of BLOCK pixels in the padded tile. */
__device__ void convolve(const kernel &chosen, const float *top, float (&sums)[BLOCK])
{
    const int radius = chosen.radius;
    const float *next = chosen.weights;
    for (int y = 0; y <= radius; y++) {
        for (int x = -radius; x <= radius; x++) {
            const float weight = __ldg(next++);
            const int offset = y * PADDED + x;
            for (int row = 0; row < BLOCK; row++)
                sums[row] = fmaf(weight, top[row * PADDED + offset] + top[row * PADDED - offset],
                                 sums[row]);
        }
    }
}

__global__ void __launch_bounds__(THREADS) filter_tiles(image_state *states, plane from, plane to)
{
    __shared__ float padded[PADDED][PADDED];
    const image_state &work = states[blockIdx.y];
    const int margin =
        bank_of(work)[KERNELS - DIRECTIONS + DIRECTIONS / 4].radius; /* the diagonal */
    const int columns = (work.width() + TILE - 1) / TILE;
    const int rows = (work.height() + TILE - 1) / TILE;
    for (int tile = blockIdx.x; tile < columns * rows; tile += gridDim.x) {
        const int left = tile % columns * TILE;
        const int top = tile / columns * TILE;
        __syncthreads();
        load_tile(plane_of(work, from), left, top, margin, padded);
        __syncthreads();

        const int x = left + lane();
        const int y = top + warp() * BLOCK;
        float sums[BLOCK] = {};
        if (wh_on_print(&work.ridges, x - x % BLOCK, y)) {
            const kernel_choice choice = kernel_for(&work.ridges, x - x % BLOCK, y);
            convolve(bank_of(work)[choice.period * DIRECTIONS + choice.direction],
                     &padded[MAX_RADIUS + y - top][MAX_RADIUS + x - left], sums);
        }
        for (int row = 0; row < BLOCK; row++)
            if (x < work.width() && y + row < work.height())
                wh_plane_row(&plane_of(work, to), y + row)[x] = sums[row];
    }
}

} // namespace

size_t filter_scratch_size()
{
    return KERNELS * sizeof(kernel);
}

void filter(const batch &all, plane source, wh_kernel_shape shape)
{
    if (source == RESPONSE) {
        copy(all, RESPONSE, SPARE);
        source = SPARE;
    }
    make_kernels<<<all.grid(KERNELS, WARPS), THREADS, 0, all.stream>>>(all.states, shape);
    filter_tiles<<<all.grid(all.mean_pixels, TILE * TILE), THREADS, 0, all.stream>>>(
        all.states, source, RESPONSE);
}

} // namespace wh_enhance
