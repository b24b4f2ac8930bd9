/* Screening by sketches: sums of rows of a table in shared memory, whose bandwidth is the limit. */
#include <type_traits>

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
    anchor_views<std::conditional_t<COPIES == 1, short4, float4>> views;
};
static_assert(sizeof(shared_panel<1>) <= 64 << 10, "a block on Turing has 64 KiB of shared memory");
static_assert(sizeof(shared_panel<4>) <= 227 << 10, "and one on Hopper 227");

template <int COPIES> class sketch_finder
{
  public:
    static constexpr wh_screen_basis BASIS = WH_BY_SKETCHES;

    __device__ static const wh_sketch *array(const wh_sketches &prints)
    {
        return prints.sketches;
    }

    __device__ sketch_finder(const shared_panel<COPIES> &panel, const wh_panel_geometry &geometry)
        : own_column(__cvta_generic_to_shared(
              &panel.weights[0][thread_number() / TEAM % COPIES][thread_number() % TEAM])),
          geometry(geometry), limited(geometry.max_turn <= INT8_MAX)
    {
    }

    __device__ static unsigned lane_of(unsigned thread)
    {
        return thread % TEAM * (WH_LANES / TEAM) + thread / TEAM;
    }

    __device__ unsigned find(const wh_sketch *sketches, const uint32_t *places,
                             unsigned count) const
    {
        unsigned kept[2 * WORDS] = {}; /* each for two lanes */
        if (limited)
            scan<true>(sketches, places, count, kept);
        else
            scan<false>(sketches, places, count, kept);

        /* Bit 1 of a thread's number tells the parity of its minutiae, so it is merged last. */
        merge_keys<4>(kept, 16);
        merge_keys<2>(kept, 8);
        merge_keys<1>(kept, 4);
        const unsigned others = __shfl_xor_sync(EVERY_THREAD, kept[0], 2);
        return __byte_perm(kept[0], others, thread_number() & 2 ? 0x7632 : 0x5410);
    }

  private:
    unsigned own_column; /* an address in shared memory */
    const wh_panel_geometry &geometry;
    bool limited;

    /* One instruction picks a half of `cells`, scales it and adds the column. */
    __device__ uint4 row(unsigned cells, int half) const
    {
        return *static_cast<const uint4 *>(
            __cvta_shared_to_generic(__dp2a_lo(cells, unsigned(COPIES) << 8 * half, own_column)));
    }

    template <bool LIMITED>
    __device__ void scan(const wh_sketch *sketches, const uint32_t *places, unsigned count,
                         unsigned kept[2 * WORDS]) const
    {
        const unsigned *angles =
            reinterpret_cast<const unsigned *>(geometry.angles) + thread_number() % TEAM * WORDS;
        const uint4 *own = held(reinterpret_cast<const uint4 *>(sketches) + thread_number() / TEAM);
        uint4 cells = __ldg(own);
#pragma unroll 1
        for (unsigned i = thread_number() / TEAM; i < count; i += TEAMS) {
            unsigned likeness[WORDS] = {}; /* no byte can carry into the next */
            for (const unsigned two_cells : {cells.x, cells.y, cells.z, cells.w}) {
                const uint4 a = row(two_cells, 0), b = row(two_cells, 1);
                likeness[0] += a.x + b.x;
                likeness[1] += a.y + b.y;
                likeness[2] += a.z + b.z;
                likeness[3] += a.w + b.w;
            }
            cells = __ldg(own += TEAMS);
            for (int k = 0; k < WORDS; k++) {
                if (LIMITED)
                    likeness[k] &= within_turn(__ldg(angles + k), __ldg(places + i),
                                               __ldg(&geometry.max_turn));
                kept[2 * k] = __vmaxu2(kept[2 * k], __byte_perm(likeness[k], i, 0x1404));
                kept[2 * k + 1] = __vmaxu2(kept[2 * k + 1], __byte_perm(likeness[k], i, 0x3424));
            }
        }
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
    panel.views.template load<sketch_finder<COPIES>>(job.panel->geometry);
    __syncthreads();
    screen_chunks(job, panel.views, sketch_finder<COPIES>(panel, job.panel->geometry));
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
