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
static_assert(WH_LANES == WARP, "while voting, a thread is a lane");

__device__ unsigned thread_number()
{
    return threadIdx.x % WARP;
}

/* Keeps a value in a register, where the compiler would work it out again at each use. */
template <typename T> __device__ const T *held(const T *pointer)
{
    asm("" : "+l"(pointer));
    return pointer;
}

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
    const bool higher = thread_number() & distance;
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

/* Floats have twice the pipes that integers have, and need no shifts. A sum that starts from this
 * is rounded to a whole number at each step, and its bits count on from these. */
constexpr float WHOLE = 0x1.8p23f;
constexpr int WHOLE_BITS = 0x4B400000;
constexpr float FRACTION_STEP = 1.0f / (1 << WH_FRACTION_BITS);
constexpr int TURN_SHIFT = 24; /* in a word's top byte, angles wrap by themselves */

__device__ float4 in_floats(short4 axes)
{
    return {axes.x * FRACTION_STEP, axes.y * FRACTION_STEP, axes.z * FRACTION_STEP,
            axes.w * FRACTION_STEP};
}

__device__ float4 in_floats(float4 axes)
{
    return axes;
}

/* wh_anchor_view, for shared memory. `Axes` is float4, or short4 to save room. It goes by the
 * anchor's thread and the voter's, so that a warp's reads never share a bank. */
template <typename Axes> struct anchor_views {
    Axes axes[WH_LANES][WH_LANES]; /* along, and across */
    int16_t lengths[WH_LANES][WH_LANES];

    template <typename Finder> __device__ void load(const wh_panel_geometry &geometry)
    {
        for (unsigned i = threadIdx.x; i < WH_LANES * WH_LANES; i += blockDim.x) {
            const unsigned anchor = i / WARP, voter = i % WARP, lane = Finder::lane_of(voter);
            const wh_anchor_view &view = geometry.views[Finder::lane_of(anchor)];
            const short4 given = {view.along_x[lane], view.along_y[lane], view.across_x[lane],
                                  view.across_y[lane]};
            if constexpr (sizeof(Axes) == sizeof given)
                axes[anchor][voter] = given;
            else
                axes[anchor][voter] = in_floats(given);
            lengths[anchor][voter] = view.length[lane];
        }
    }
};

struct partner {
    float x, y;
    unsigned turn;
    int worth;
};

/* One half of a word, plus the float whose bits are given. Shuffles use shared memory's bandwidth,
 * so two numbers travel in a word. */
__device__ float half_over(unsigned base_bits, unsigned word, int half)
{
    return __uint_as_float(__byte_perm(word, base_bits, half ? 0x7632 : 0x7610));
}

__device__ unsigned position_of(uint32_t place)
{
    return (place >> WH_PLACE_X_SHIFT | (place >> WH_PLACE_Y_SHIFT & WH_PLACE_MASK) << 16) *
           WH_PLACE_UNIT;
}

/* Only differences of positions are used, so WHOLE need not be taken off. */
__device__ partner partner_at(unsigned position, unsigned turn, int worth)
{
    return {half_over(WHOLE_BITS, position, 0), half_over(WHOLE_BITS, position, 1),
            turn << TURN_SHIFT, worth};
}

/* A cosine and a sine, each with 1 added. */
__device__ unsigned heading_of(const wh_panel_geometry &geometry, uint32_t place)
{
    const unsigned both = __byte_perm(__ldg(geometry.cosines + place % 256),
                                      __ldg(geometry.sines + place % 256), 0x5410);
    return both ^ EACH_HALF << WH_FRACTION_BITS;
}

__device__ float2 fractions_of(unsigned heading)
{
    constexpr float BASE = 0x1p23f * FRACTION_STEP; /* its last bit is one step */
    return {half_over(__float_as_uint(BASE), heading, 0) - (BASE + 1),
            half_over(__float_as_uint(BASE), heading, 1) - (BASE + 1)};
}

__device__ float whole_dot(float x, float y, float fraction_x, float fraction_y)
{
    return __fmaf_rn(x, fraction_x, __fmaf_rn(y, fraction_y, WHOLE));
}

/* It may be negative. */
__device__ int vote(float4 axes, int length, const partner &origin, float2 heading,
                    const partner &voter)
{
    const float dx = voter.x - origin.x, dy = voter.y - origin.y;
    const float x = whole_dot(dx, dy, heading.x, -heading.y) - WHOLE;
    const float y = whole_dot(dx, dy, heading.y, heading.x) - WHOLE;
    unsigned errors = __sad(voter.turn - origin.turn, 0, 0) >> (TURN_SHIFT + WH_TURN_COST_SHIFT);
    errors = __sad(__float_as_int(whole_dot(x, y, axes.x, axes.y)), WHOLE_BITS + length, errors);
    errors = __sad(__float_as_int(whole_dot(x, y, axes.z, axes.w)), WHOLE_BITS, errors);
    return voter.worth - int(errors);
}

/* `keys` holds those of the two partners of this thread's lane. */
template <typename Finder, typename Views>
__device__ int most_votes(const wh_panel_geometry &geometry, const Views &views,
                          const uint32_t *places, unsigned keys)
{
    const unsigned thread = thread_number(), lane = Finder::lane_of(thread);
    const unsigned best_key = max(keys >> 16, keys & 0xFFFF);
    const unsigned other_key = min(keys >> 16, keys & 0xFFFF);
    const uint32_t place = __ldg(places + best_key % WH_WINDOW);
    const uint32_t other_place = __ldg(places + other_key % WH_WINDOW);
    const unsigned angle = __ldg(geometry.angles + lane);
    const unsigned position = position_of(place), heading = heading_of(geometry, place);
    const partner best = partner_at(position, place - angle, wh_worth(Finder::BASIS, best_key));
    const partner other = partner_at(position_of(other_place), other_place - angle,
                                     wh_worth(Finder::BASIS, other_key));

    /* The word that ranks an anchor also holds the number of its thread, and its turn. */
    unsigned order = ((best_key >> WH_KEY_SHIFT) + 1) << 18 | (WARP - 1 - lane) << 13 |
                     thread << 8 | best.turn >> TURN_SHIFT;
    int score = 0;
#pragma unroll
    for (int round = 0; round < wh_anchor_count(Finder::BASIS); round++) {
        const unsigned first = warp_max(order), anchor = first >> 8 & (WARP - 1);
        order = order == first ? 0 : order;
        const partner origin = partner_at(__shfl_sync(EVERY_THREAD, position, anchor), first, 0);
        const float2 turned = fractions_of(__shfl_sync(EVERY_THREAD, heading, anchor));
        const float4 axes = in_floats(views.axes[anchor][thread]);
        const int length = views.lengths[anchor][thread];
        const int votes = max(vote(axes, length, origin, turned, best),
                              vote(axes, length, origin, turned, other));
        score = max(score, wh_warp_sum(max(votes, 0)));
    }
    return score;
}

/* Consecutive prints, which one warp takes. */
constexpr unsigned RUN_PRINTS = 8;

/* Asks for the minutiae of a usual print, a cache line to a thread. It cannot fault. */
template <typename T> __device__ void prefetch(const T *array, const uint32_t *places)
{
    constexpr unsigned LINE = 128, MINUTIAE = 128, LINES = MINUTIAE * sizeof(T) / LINE;
    const unsigned line = thread_number();
    const char *start = line < LINES ? reinterpret_cast<const char *>(array)
                                     : reinterpret_cast<const char *>(places) - LINES * LINE;
    if (line < LINES + MINUTIAE * sizeof *places / LINE)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(start + line * LINE));
}

/* A `Finder` has a BASIS, the `array` of the prints that it reads, and the call that finds the
 * partners in a window of it. That leaves each thread with the keys of `lane_of` its number. */
template <typename Views, typename Finder>
__device__ int screen_print(const wh_panel_geometry &geometry, const Views &views,
                            const Finder &finder, const wh_sketches &prints, unsigned start,
                            unsigned end)
{
    prefetch(Finder::array(prints) + end, prints.places + end);
    int score = 0;
    for (;; start += WH_WINDOW_STEP) {
        const unsigned count = min(end - start, unsigned(WH_WINDOW));
        const uint32_t *places = held(prints.places + start);
        const unsigned keys = finder.find(Finder::array(prints) + start, places, count);
        score = max(score, most_votes<Finder>(geometry, views, places, keys) +
                               __ldg(geometry.allowances + count));
        if (end - start <= WH_WINDOW)
            return min(score, int(WH_MAX_PANEL_SCORE));
    }
}

/* A chunk's minutiae are numbered in 32 bits. */
template <typename Views, typename Finder>
__device__ void screen_chunks(const wh_screen_job &job, const Views &views, const Finder &finder)
{
    const unsigned warps = gridDim.x * (blockDim.x / WARP);
    unsigned run = (blockIdx.x * blockDim.x + threadIdx.x) / WARP;
    for (int chunk = 0; chunk < job.chunk_count; chunk++) {
        const wh_sketches &prints = job.chunks[chunk];
        const unsigned count = prints.print_count, runs = (count + RUN_PRINTS - 1) / RUN_PRINTS;
        for (; run < runs; run += warps) {
            /* Each of the first threads reads one print's place in the table, and keeps its score.
             */
            const unsigned own = run * RUN_PRINTS + min(thread_number(), RUN_PRINTS);
            const unsigned first = prints.first[min(own, count)];
            const bool wanted = thread_number() < RUN_PRINTS && own < count &&
                                (!prints.coded || prints.coded[own] == Finder::BASIS);
            int score = wanted ? job.scores[chunk][own] + job.first_level : 0;
            for (unsigned left = __ballot_sync(EVERY_THREAD, wanted); left; left &= left - 1) {
                const unsigned taken = __ffs(left) - 1;
                const int found = screen_print(job.panel->geometry, views, finder, prints,
                                               __shfl_sync(EVERY_THREAD, first, taken),
                                               __shfl_sync(EVERY_THREAD, first, taken + 1));
                score += thread_number() == taken ? found : 0;
            }
            if (wanted)
                job.scores[chunk][own] = uint16_t(score);
        }
        run -= runs;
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
