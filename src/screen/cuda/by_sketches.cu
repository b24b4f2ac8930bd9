/* Screening by sketches: sums of rows of a table in shared memory, whose bandwidth is the limit. */
#include "screen/cuda/voting.cuh"

namespace
{

constexpr int BLOCK_THREADS = 1024;

/* A team of two threads takes a minutia, and each thread reads half of a row. */
constexpr int TEAM = WH_LANES / sizeof(uint4);
constexpr int TEAMS = WARP / TEAM;
constexpr int WORDS = sizeof(uint4) / sizeof(unsigned);

/* Shared memory serves four teams at once, if their rows lie in different banks. With four copies
 * of the table they always do; a GPU with less room has one. */
template <int COPIES> struct shared_panel {
    uint4 weights[WH_SKETCH_CELLS][COPIES][TEAM];
    wh_panel_geometry geometry;
};
static_assert(sizeof(shared_panel<1>) <= 64 << 10, "a block on Turing has 64 KiB of shared memory");

template <int COPIES> struct sketch_finder {
    static constexpr wh_screen_basis BASIS = WH_BY_SKETCHES;
    const shared_panel<COPIES> &panel;

    __device__ static const wh_sketch *array(const wh_sketches &prints)
    {
        return prints.sketches;
    }

    /* No byte can carry into the next. */
    __device__ void add_rows(unsigned cells, unsigned own_offset, unsigned sums[WORDS]) const
    {
        const char *table = reinterpret_cast<const char *>(panel.weights);
        const auto &a = *reinterpret_cast<const uint4 *>(
            table + __dp2a_lo(cells, unsigned(COPIES), own_offset));
        const auto &b = *reinterpret_cast<const uint4 *>(
            table + __dp2a_lo(cells, unsigned(COPIES) << 8, own_offset));
        sums[0] += a.x + b.x;
        sums[1] += a.y + b.y;
        sums[2] += a.z + b.z;
        sums[3] += a.w + b.w;
    }

    template <bool LIMITED>
    __device__ void scan(const wh_sketch *sketches, const uint32_t *places, int count,
                         unsigned kept[2 * WORDS]) const
    {
        const unsigned own_offset = WH_WARP_LANE % (COPIES * TEAM) * sizeof(uint4);
        const unsigned *angles =
            reinterpret_cast<const unsigned *>(panel.geometry.angles) + WH_WARP_LANE % TEAM * WORDS;
        const auto load = [&](int i) {
            return i < count ? __ldg(reinterpret_cast<const uint4 *>(sketches + i)) : uint4{};
        };
        uint4 next = load(WH_WARP_LANE / TEAM);
#pragma unroll 2
        for (int i = WH_WARP_LANE / TEAM; i < count; i += TEAMS) {
            const uint4 cells = next;
            next = load(i + TEAMS);
            unsigned likeness[WORDS] = {};
            for (const unsigned two_cells : {cells.x, cells.y, cells.z, cells.w})
                add_rows(two_cells, own_offset, likeness);
            for (int k = 0; k < WORDS; k++) {
                if (LIMITED)
                    likeness[k] &=
                        within_turn(angles[k], __ldg(places + i), panel.geometry.max_turn);
                kept[2 * k] = __vmaxu2(kept[2 * k], __byte_perm(likeness[k], i, 0x1404));
                kept[2 * k + 1] = __vmaxu2(kept[2 * k + 1], __byte_perm(likeness[k], i, 0x3424));
            }
        }
    }

    __device__ lane_keys find(const wh_sketch *sketches, const uint32_t *places, int count) const
    {
        unsigned kept[2 * WORDS] = {}; /* each for two lanes */
        if (panel.geometry.max_turn <= INT8_MAX)
            scan<true>(sketches, places, count, kept);
        else
            scan<false>(sketches, places, count, kept);

        /* Bit 1 of a thread's number tells the parity of its minutiae, so it is merged last. */
        merge_keys<4>(kept, 16);
        merge_keys<2>(kept, 8);
        merge_keys<1>(kept, 4);
        const int thread = WH_WARP_LANE;
        const unsigned others = __shfl_xor_sync(EVERY_THREAD, kept[0], 2);
        return {thread % TEAM * (WH_LANES / TEAM) + thread / TEAM,
                __byte_perm(kept[0], others, thread & 2 ? 0x7632 : 0x5410)};
    }
};

template <int COPIES>
__global__ void __launch_bounds__(BLOCK_THREADS)
    screen_by_sketches(const __grid_constant__ wh_screen_job job)
{
    extern __shared__ uint4 shared[];
    auto &panel = *reinterpret_cast<shared_panel<COPIES> *>(shared);
    const auto *halves = reinterpret_cast<const uint4 *>(job.panel->weights);
    for (int i = threadIdx.x; i < WH_SKETCH_CELLS * COPIES * TEAM; i += BLOCK_THREADS)
        shared[i] = halves[i / (COPIES * TEAM) * TEAM + i % TEAM];
    copy_together(&panel.geometry, &job.panel->geometry, sizeof panel.geometry);
    __syncthreads();
    screen_chunks(job, panel.geometry, sketch_finder<COPIES>{panel});
}

template <int COPIES> wh_screen_launch launch_within(size_t room)
{
    if constexpr (COPIES > 1)
        if (sizeof(shared_panel<COPIES>) > room)
            return launch_within<1>(room);
    return {screen_by_sketches<COPIES>, 0, BLOCK_THREADS, sizeof(shared_panel<COPIES>)};
}

} // namespace

whorl_status wh_plan_sketch_launch(size_t shared_bytes, wh_screen_launch *launch,
                                   whorl_error *error)
{
    *launch = launch_within<4>(shared_bytes);
    return fill_gpu(launch, error);
}
