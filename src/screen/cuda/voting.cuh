/* What the screen's kernels share: all but finding the partners. One warp screens one print, with
 * the panel in shared memory. screen/kernel.c defines the result. */
#ifndef WH_SCREEN_CUDA_VOTING_CUH
#define WH_SCREEN_CUDA_VOTING_CUH

#include "gpu/warp.h"
#include "screen/cuda/kernel.cuh"

namespace
{

constexpr int WARP = WH_WARP_SIZE;
constexpr unsigned EVERY_THREAD = ~0U;
constexpr unsigned EACH_BYTE = 0x01010101;
constexpr unsigned EACH_HALF = 0x00010001;
constexpr int CACHE_LINE = 128;
static_assert(WH_LANES == WARP, "while voting, a thread is a lane");

/* A lane and the keys of its two partners, in the halves of a word. */
struct lane_keys {
    int lane;
    unsigned keys;
};

struct partner {
    int x, y, turn, worth;
};

__device__ unsigned warp_max(unsigned value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(EVERY_THREAD, value);
#else
    return unsigned(wh_warp_max(value));
#endif
}

/* Halves the words that a thread keeps. Of two threads `distance` apart, the lower is left with the
 * greater keys of their first halves, and the higher with those of their second. */
template <int HALF> __device__ void merge_keys(unsigned *kept, int distance)
{
    const bool higher = WH_WARP_LANE & distance;
    for (int i = 0; i < HALF; i++) {
        const unsigned given = higher ? kept[i] : kept[HALF + i];
        const unsigned own = higher ? kept[HALF + i] : kept[i];
        kept[i] = __vmaxu2(own, __shfl_xor_sync(EVERY_THREAD, given, distance));
    }
}

/* All ones in the bytes whose angles are near enough. */
__device__ unsigned within_turn(unsigned angles, uint32_t place, int max_turn)
{
    return __vcmpleu4(__vabs4(__vsub4((place & 0xFF) * EACH_BYTE, angles)), max_turn * EACH_BYTE);
}

template <wh_screen_basis BASIS> __device__ partner locate(uint32_t place, int key, int angle)
{
    return {int(place >> WH_PLACE_X_SHIFT) * WH_PLACE_UNIT,
            int(place >> WH_PLACE_Y_SHIFT & WH_PLACE_MASK) * WH_PLACE_UNIT,
            int(place & 0xFF) - angle, (key >> wh_worth_shift(BASIS)) - wh_worth_floor(BASIS)};
}

__device__ int times(int value, int fraction)
{
    return (value * fraction + (1 << (WH_FRACTION_BITS - 1))) >> WH_FRACTION_BITS;
}

/* It may be negative. */
__device__ int vote(const wh_anchor_view &view, const partner &origin, int2 heading, int lane,
                    const partner &voter)
{
    const int x = times(voter.x - origin.x, heading.x) - times(voter.y - origin.y, heading.y);
    const int y = times(voter.x - origin.x, heading.y) + times(voter.y - origin.y, heading.x);
    const int along =
        times(x, view.along_x[lane]) + times(y, view.along_y[lane]) - view.length[lane];
    const int across = times(x, view.across_x[lane]) + times(y, view.across_y[lane]);
    const int turn = abs(int8_t(voter.turn - origin.turn));
    return voter.worth - abs(along) - abs(across) - (turn >> WH_TURN_COST_SHIFT);
}

template <wh_screen_basis BASIS>
__device__ int most_votes(const wh_panel_geometry &geometry, const uint32_t *places, lane_keys own)
{
    const int lane = own.lane;
    const int best_key = max(own.keys >> 16, own.keys & 0xFFFF);
    const int other_key = min(own.keys >> 16, own.keys & 0xFFFF);
    const uint32_t place = __ldg(places + best_key % WH_WINDOW);
    const int angle = geometry.angles[lane];
    const partner best = locate<BASIS>(place, best_key, angle);
    const partner other = locate<BASIS>(__ldg(places + other_key % WH_WINDOW), other_key, angle);

    /* What the others need of an anchor comes in three words, the first of which also ranks it. */
    unsigned order = ((best_key >> WH_KEY_SHIFT) + 1) << 18 | (WARP - 1 - lane) << 13 |
                     (best.turn & 0xFF) << 5 | WH_WARP_LANE;
    const unsigned position = best.x << 16 | best.y;
    const unsigned heading =
        __byte_perm(geometry.cosines[place & 0xFF], geometry.sines[place & 0xFF], 0x5410);
    int score = 0;
#pragma unroll
    for (int round = 0; round < wh_anchor_count(BASIS); round++) {
        const unsigned first = warp_max(order);
        order = order == first ? 0 : order;
        const unsigned at = __shfl_sync(EVERY_THREAD, position, first);
        const int towards = __shfl_sync(EVERY_THREAD, heading, first);
        const wh_anchor_view &view = geometry.views[~first >> 13 & (WARP - 1)];
        const partner origin = {int(at >> 16), int(at & 0xFFFF), int(first >> 5), 0};
        const int2 turned = {int16_t(towards), towards >> 16};
        score = max(score, wh_warp_sum(max(max(vote(view, origin, turned, lane, best),
                                               vote(view, origin, turned, lane, other)),
                                           0)));
    }
    return score;
}

__device__ void copy_together(void *to, const void *from, size_t size)
{
    for (size_t i = threadIdx.x; i < size / sizeof(unsigned); i += blockDim.x)
        static_cast<unsigned *>(to)[i] = static_cast<const unsigned *>(from)[i];
}

/* Of a few thousand bytes at most. */
template <typename T> __device__ void prefetch(const T *items, int count)
{
    const int offset = WH_WARP_LANE * CACHE_LINE;
    if (offset < count * int(sizeof(T)) + CACHE_LINE - 1)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(reinterpret_cast<const char *>(items) +
                                                      min(offset, count * int(sizeof(T)) - 1)));
}

/* Nothing waits for the sum, as it would for a read and a write. */
__device__ void add_score(uint16_t *score, int amount)
{
    const uintptr_t address = reinterpret_cast<uintptr_t>(score);
    atomicAdd(reinterpret_cast<unsigned *>(address & ~uintptr_t(2)), amount << (address & 2) * 8);
}

/* A `Finder` has a BASIS, the `array` of the prints that it reads, and the call that finds the
 * partners in a window of it. */
template <typename Finder>
__device__ void screen_chunks(const wh_screen_job &job, const wh_panel_geometry &geometry,
                              const Finder &finder)
{
    const unsigned warps = gridDim.x * (blockDim.x / WARP);
    unsigned print = (blockIdx.x * blockDim.x + threadIdx.x) / WARP;
    for (int chunk = 0; chunk < job.chunk_count; print -= job.chunks[chunk++].print_count) {
        const wh_sketches &prints = job.chunks[chunk];
        const unsigned count = prints.print_count;
        /* A chunk's minutiae are numbered in 32 bits. */
        const auto extent = [&](unsigned number) {
            if (number >= count || (prints.coded && prints.coded[number] != Finder::BASIS))
                return uint2{0, 0};
            return uint2{unsigned(prints.first[number]), unsigned(prints.first[number + 1])};
        };
        uint2 next = extent(print);
        for (uint2 after = extent(print + warps); print < count; print += warps) {
            auto [start, end] = next;
            next = after;
            after = extent(print + 2 * warps);
            if (next.y) {
                prefetch(Finder::array(prints) + next.x, next.y - next.x);
                prefetch(prints.places + next.x, next.y - next.x);
            }
            if (!end)
                continue;
            int score = 0;
            for (;; start += WH_WINDOW_STEP) {
                const int size = min(end - start, unsigned(WH_WINDOW));
                const uint32_t *places = prints.places + start;
                const lane_keys own = finder.find(Finder::array(prints) + start, places, size);
                score = max(score, most_votes<Finder::BASIS>(geometry, places, own) +
                                       geometry.allowances[size]);
                if (end - start <= WH_WINDOW)
                    break;
            }
            if (WH_WARP_LANE == 0)
                add_score(job.scores[chunk] + print,
                          job.first_level + min(score, int(WH_MAX_PANEL_SCORE)));
        }
    }
}

/* As many blocks as fit at once: each loads the panel once, then strides over the prints. */
whorl_status fill_gpu(wh_screen_launch *launch, whorl_error *error)
{
    int ordinal = 0;
    int processors = 0;
    WH_CUDA_TRY(cudaFuncSetAttribute(launch->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                     int(launch->shared_bytes)));
    WH_CUDA_TRY(cudaGetDevice(&ordinal));
    WH_CUDA_TRY(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, ordinal));
    WH_CUDA_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &launch->blocks, launch->kernel, launch->threads, launch->shared_bytes));
    launch->blocks *= processors;
    return WHORL_OK;
}

} // namespace

#endif
