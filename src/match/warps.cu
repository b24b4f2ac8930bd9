#include "match/warps.cuh"

/* The matcher itself, compiled again for the device. */
#include "match/cluster.c"
#include "match/comparison.c"
#include "match/cylinder.c"
#include "match/evidence.c"
#include "match/flow_rings.c"
#include "match/local_pairs.c"
#include "match/outline.c"
#include "match/pairing.c"
#include "match/ridge_evidence.c"
#include "match/shape.c"
#include "match/sites.c"
#include "match/spline.c"

namespace
{

constexpr int BLOCK_WARPS = 4;
constexpr int BLOCK_THREADS = BLOCK_WARPS * WH_TEAM_SIZE;
constexpr int BLOCKS_PER_PROCESSOR = 4;

/* Prints differ in cost, so each warp takes the next as it comes free. */
__device__ int take_print(int *next_print)
{
    wh_team_sync();
    return __shfl_sync(~0U, WH_TEAM_MEMBER == 0 ? atomicAdd(next_print, 1) : 0, 0);
}

__global__ void __launch_bounds__(BLOCK_THREADS, BLOCKS_PER_PROCESSOR)
    match_prints(const __grid_constant__ wh_warp_job job, int warps)
{
    const int warp = blockIdx.x * BLOCK_WARPS + threadIdx.x / WH_TEAM_SIZE;
    if (warp >= warps)
        return;
    for (int number; (number = take_print(job.next_print)) < job.print_count;) {
        const wh_card_print entry = reinterpret_cast<const wh_card_print *>(job.batch)[number];
        if (entry.minutia_count == 0)
            continue;
        whorl_template print = {};
        print.minutia_count = entry.minutia_count;
        print.minutiae = (wh_minutia *)(job.batch + entry.offset);
        print.map_columns = entry.map_columns;
        print.map_rows = entry.map_rows;
        print.map =
            entry.map_columns ? (wh_map_cell *)(print.minutiae + entry.minutia_count) : nullptr;

        wh_room room = {reinterpret_cast<uintptr_t>(job.scratch + warp * job.room)};
        wh_comparison work;
        wh_comparison_lay_out(&work, &job.probe, &print, &room);
        wh_comparison_run(&work, job.clue_weights[print.map != nullptr], nullptr);
        if (WH_TEAM_MEMBER == 0)
            job.weights[number] = work.weight;
    }
}

} // namespace

cudaError_t wh_count_warps(int *warps)
{
    int processors = 0;
    const cudaError_t result =
        cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
    *warps = processors * BLOCKS_PER_PROCESSOR * BLOCK_WARPS;
    return result;
}

cudaError_t wh_launch_warps(const wh_warp_job &job, int warps, cudaStream_t stream)
{
    match_prints<<<(warps + BLOCK_WARPS - 1) / BLOCK_WARPS, BLOCK_THREADS, 0, stream>>>(job, warps);
    return cudaGetLastError();
}
