/* One warp screens one print, with one of the probe's look-up tables, a panel, in shared memory.
 * screen/kernel.c defines the result. */
#include "screen/cuda/kernel.cuh"

namespace
{

constexpr int WARP = 32;
constexpr int BLOCK_THREADS = 512;
constexpr unsigned EVERY_THREAD = ~0U;

/* While finding partners, a thread handles the four lanes in one word of the table. So a team of
 * eight threads takes one of the print's minutiae, and the warp's four teams take four. */
constexpr int LANES_PER_THREAD = 4;
constexpr int TEAM = WH_LANES / LANES_PER_THREAD;
constexpr int TEAMS = WARP / TEAM;
static_assert(WH_LANES == WARP, "while voting, a thread is a lane");

struct alignas(uint4) shared_panel {
    uint8_t weights[WH_SKETCH_CELLS][WH_LANES];
    wh_panel_geometry geometry;
};
static_assert(sizeof(shared_panel) <= 64 << 10, "a block on Turing has 64 KiB of shared memory");

/* The two greatest keys of two lanes, in the halves of each word. */
struct packed_keys {
    unsigned best, second;

    __device__ void offer(unsigned keys)
    {
        second = __vmaxu2(second, __vminu2(best, keys));
        best = __vmaxu2(best, keys);
    }

    __device__ void merge_teams()
    {
        for (int distance = TEAM; distance < WARP; distance *= 2) {
            const unsigned other_best = __shfl_xor_sync(EVERY_THREAD, best, distance);
            second = __vmaxu2(second, __shfl_xor_sync(EVERY_THREAD, second, distance));
            offer(other_best);
        }
    }
};

struct partner {
    int x, y, turn, worth;
};

__device__ int warp_max(int value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(EVERY_THREAD, value);
#else
    for (int distance = 1; distance < WARP; distance *= 2)
        value = max(value, __shfl_xor_sync(EVERY_THREAD, value, distance));
    return value;
#endif
}

__device__ int warp_sum(int value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(EVERY_THREAD, value);
#else
    for (int distance = 1; distance < WARP; distance *= 2)
        value += __shfl_xor_sync(EVERY_THREAD, value, distance);
    return value;
#endif
}

/* Four lanes' weights of the two cells in a word; no byte can carry into the next. */
__device__ unsigned weigh(const uint8_t *weights, unsigned cells)
{
    return *reinterpret_cast<const unsigned *>(weights + (cells & 0xFFFF)) +
           *reinterpret_cast<const unsigned *>(weights + (cells >> 16));
}

/* Hands each thread the key of its own lane. */
__device__ int own_key(unsigned low_lanes, unsigned high_lanes, int lane)
{
    const unsigned low = __shfl_sync(EVERY_THREAD, low_lanes, lane / LANES_PER_THREAD);
    const unsigned high = __shfl_sync(EVERY_THREAD, high_lanes, lane / LANES_PER_THREAD);
    return (lane & 2 ? high : low) >> (lane & 1 ? 16 : 0) & 0xFFFF;
}

__device__ int2 find_partners(const shared_panel &panel, const uint32_t *places,
                              const wh_sketch *sketches, int count, int lane)
{
    constexpr unsigned EACH_BYTE = 0x01010101;
    const int first_lane = lane % TEAM * LANES_PER_THREAD;
    const uint8_t *weights = &panel.weights[0][first_lane];
    const unsigned angles = *reinterpret_cast<const unsigned *>(panel.geometry.angles + first_lane);
    const int max_turn = panel.geometry.max_turn;
    packed_keys low = {};
    packed_keys high = {};
#pragma unroll 4
    for (int i = lane / TEAM; i < count; i += TEAMS) {
        const uint4 cells = __ldg(reinterpret_cast<const uint4 *>(sketches + i));
        unsigned likeness = weigh(weights, cells.x) + weigh(weights, cells.y) +
                            weigh(weights, cells.z) + weigh(weights, cells.w);
        if (max_turn <= INT8_MAX) {
            const unsigned gaps = __vabs4(__vsub4((__ldg(places + i) & 0xFF) * EACH_BYTE, angles));
            likeness &= __vcmpleu4(gaps, max_turn * EACH_BYTE);
        }
        low.offer(__byte_perm(likeness, i, 0x1404));
        high.offer(__byte_perm(likeness, i, 0x3424));
    }
    low.merge_teams();
    high.merge_teams();
    return {own_key(low.best, high.best, lane), own_key(low.second, high.second, lane)};
}

__device__ partner locate(const uint32_t *places, int key, int angle)
{
    const uint32_t place = __ldg(places + key % WH_WINDOW);
    return {int(place >> WH_PLACE_X_SHIFT) * WH_PLACE_UNIT,
            int(place >> WH_PLACE_Y_SHIFT & WH_PLACE_MASK) * WH_PLACE_UNIT,
            int(place & 0xFF) - angle, key >> (WH_KEY_SHIFT + WH_VOTE_SHIFT)};
}

__device__ int times(int value, int fraction)
{
    return (value * fraction + (1 << (WH_FRACTION_BITS - 1))) >> WH_FRACTION_BITS;
}

__device__ int vote(const wh_panel_geometry &geometry, int anchor, const partner &origin, int lane,
                    const partner &voter)
{
    const uint8_t heading = origin.turn + geometry.angles[anchor];
    const int cosine = geometry.cosines[heading];
    const int sine = geometry.sines[heading];
    const int x = times(voter.x - origin.x, cosine) - times(voter.y - origin.y, sine);
    const int y = times(voter.x - origin.x, sine) + times(voter.y - origin.y, cosine);
    const wh_anchor_view &view = geometry.views[anchor];
    const int along =
        times(x, view.along_x[lane]) + times(y, view.along_y[lane]) - view.length[lane];
    const int across = times(x, view.across_x[lane]) + times(y, view.across_y[lane]);
    const int turn = abs(int8_t(voter.turn - origin.turn));
    return max(voter.worth - abs(along) - abs(across) - (turn >> WH_TURN_COST_SHIFT), 0);
}

__device__ int screen_window(const shared_panel &panel, const uint32_t *places,
                             const wh_sketch *sketches, int count, int lane)
{
    const int2 keys = find_partners(panel, places, sketches, count, lane);
    const partner best = locate(places, keys.x, panel.geometry.angles[lane]);
    const partner second = locate(places, keys.y, panel.geometry.angles[lane]);

    int order = (keys.x >> WH_KEY_SHIFT) * WARP + (WARP - 1 - lane);
    int score = 0;
#pragma unroll
    for (int round = 0; round < WH_ANCHORS; round++) {
        const int anchor = WARP - 1 - (warp_max(order) & (WARP - 1));
        order = lane == anchor ? -1 : order;
        const partner origin = {__shfl_sync(EVERY_THREAD, best.x, anchor),
                                __shfl_sync(EVERY_THREAD, best.y, anchor),
                                __shfl_sync(EVERY_THREAD, best.turn, anchor), 0};
        score = max(score, warp_sum(max(vote(panel.geometry, anchor, origin, lane, best),
                                        vote(panel.geometry, anchor, origin, lane, second))));
    }
    return score + panel.geometry.allowances[count];
}

__device__ void copy_together(void *to, const void *from, size_t size)
{
    for (size_t i = threadIdx.x; i < size / sizeof(unsigned); i += blockDim.x)
        static_cast<unsigned *>(to)[i] = static_cast<const unsigned *>(from)[i];
}

__global__ void __launch_bounds__(BLOCK_THREADS, 2)
    screen_prints(const wh_panel *source, wh_sketches prints, uint16_t *scores)
{
    extern __shared__ shared_panel panel[];
    copy_together(panel->weights, source->weights, sizeof panel->weights);
    copy_together(&panel->geometry, &source->geometry, sizeof panel->geometry);
    __syncthreads();

    const int lane = threadIdx.x % WARP;
    const size_t warps = size_t(gridDim.x) * (BLOCK_THREADS / WARP);
    for (size_t print = (size_t(blockIdx.x) * BLOCK_THREADS + threadIdx.x) / WARP;
         print < prints.print_count; print += warps) {
        size_t start = prints.first[print];
        int score = 0;
        for (int left = int(prints.first[print + 1] - start);; left -= WH_WINDOW_STEP) {
            score = max(score, screen_window(*panel, prints.places + start, prints.sketches + start,
                                             min(left, WH_WINDOW), lane));
            if (left <= WH_WINDOW)
                break;
            start += WH_WINDOW_STEP;
        }
        if (lane == 0)
            scores[print] += min(score, int(WH_MAX_PANEL_SCORE));
    }
}

} // namespace

whorl_status wh_screen_prints_cuda(const wh_panel *panel, wh_sketches prints, uint16_t *scores,
                                   cudaStream_t stream, whorl_error *error)
{
    /* As many blocks as fit at once: each loads the panel once, then strides over the prints. */
    int ordinal = 0;
    int processors = 0;
    int blocks_each = 0;
    WH_CUDA_TRY(cudaFuncSetAttribute(screen_prints, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                     sizeof(shared_panel)));
    WH_CUDA_TRY(cudaGetDevice(&ordinal));
    WH_CUDA_TRY(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, ordinal));
    WH_CUDA_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, screen_prints,
                                                              BLOCK_THREADS, sizeof(shared_panel)));
    screen_prints<<<processors * blocks_each, BLOCK_THREADS, sizeof(shared_panel), stream>>>(
        panel, prints, scores);
    return wh_cuda_status(cudaGetLastError(), error);
}
