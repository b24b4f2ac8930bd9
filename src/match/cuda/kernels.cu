#include "match/cuda/kernels.cuh"

#include <algorithm>

/* The matcher itself, compiled again for the device. */
#include "match/cluster.c"
#include "match/comparison.c"
#include "match/descriptors/cylinder.c"
#include "match/descriptors/descriptors.c"
#include "match/descriptors/embedding.c"
#include "match/descriptors/flow_rings.c"
#include "match/descriptors/hull.c"
#include "match/descriptors/spatial_index.c"
#include "match/embedding_evidence.c"
#include "match/evidence.c"
#include "match/local_pairs.c"
#include "match/pairing.c"
#include "match/ridge_evidence.c"
#include "match/spline.c"

namespace
{

/* How many warps of each stage a processor should hold, which limits their registers. */
constexpr int RESIDENT_WARPS[WH_COMPARISON_STAGES] = {32, 20, 32, 32};

/* The blocks that a processor can hold. A launch bound above this is ignored, with a warning. */
#if __CUDA_ARCH__ == 800 || (__CUDA_ARCH__ >= 900 && __CUDA_ARCH__ <= 1000) || __CUDA_ARCH__ == 1030
constexpr int MOST_BLOCKS = 32;
#elif __CUDA_ARCH__ >= 890
constexpr int MOST_BLOCKS = 24;
#else
constexpr int MOST_BLOCKS = 16;
#endif

/* Prints differ in cost, so each is a block of its own, which frees its place when it is done. One
 * kernel for all the stages would spend half its time waiting for instructions. */
template <wh_comparison_stage STAGE>
__global__ void __launch_bounds__(WH_WARP_SIZE, std::min(RESIDENT_WARPS[STAGE], MOST_BLOCKS))
    match_prints(const __grid_constant__ wh_match_job job, int first)
{
    const int number = first + blockIdx.x;
    const wh_gpu_print entry = reinterpret_cast<const wh_gpu_print *>(job.batch)[number];
    if (entry.minutia_count == 0)
        return;
    whorl_template print = {};
    print.minutia_count = entry.minutia_count;
    wh_embedding *embeddings = (wh_embedding *)(job.batch + entry.offset);
    print.embeddings = entry.embedding_count ? embeddings : nullptr;
    print.minutiae = (wh_minutia *)(embeddings + entry.embedding_count);
    print.map_columns = entry.map_columns;
    print.map_rows = entry.map_rows;
    print.map = entry.map_columns ? (wh_map_cell *)(print.minutiae + entry.minutia_count) : nullptr;

    wh_bump bump = {reinterpret_cast<uintptr_t>(job.scratch + blockIdx.x * job.print_scratch_size)};
    wh_comparison work;
    wh_comparison_lay_out(&work, &job.probe, &print, &bump);
    wh_comparison_step(&work, STAGE, job.term_weights[wh_template_content(&print)], nullptr);
    if (STAGE == WH_STAGE_ALIGNMENTS && WH_WARP_LANE == 0)
        job.weights[number] = work.weight;
}

} // namespace

cudaError_t wh_launch_matcher(const wh_match_job &job, cudaStream_t stream)
{
    const auto stages = {match_prints<WH_STAGE_DESCRIPTORS>, match_prints<WH_STAGE_LOCAL_PAIRS>,
                         match_prints<WH_STAGE_CLUSTERS>, match_prints<WH_STAGE_ALIGNMENTS>};
    /* As many prints at a time as the scratch has room for, in equal parts. */
    const int most = std::min<size_t>(job.scratch_size / job.print_scratch_size, WH_GPU_BATCH);
    for (int first = 0; first < job.print_count;) {
        const int left = job.print_count - first;
        const int count = left / ((left + most - 1) / most);
        for (const auto stage : stages)
            stage<<<count, WH_WARP_SIZE, 0, stream>>>(job, first);
        first += count;
    }
    return cudaGetLastError();
}
