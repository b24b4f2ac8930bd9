/* The full matcher as CUDA kernels: one for each stage, with a warp to a print. */
#ifndef WH_MATCH_WARPS_CUH
#define WH_MATCH_WARPS_CUH

#include "match/card.h"
#include "match/evidence.h"

struct wh_warp_job {
    whorl_probe probe;
    float clue_weights[2][WH_CLUES]; /* for a print without a map, and with one */
    const uint8_t *batch;
    int print_count;
    float *weights;
    uint8_t *scratch;
    size_t scratch_size;
    size_t print_scratch_size; /* the bytes of it that a print needs */
};

cudaError_t wh_launch_warps(const wh_warp_job &job, cudaStream_t stream);

#endif
