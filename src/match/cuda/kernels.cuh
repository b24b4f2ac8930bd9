/* The full matcher as CUDA kernels: one for each stage, with a warp to a print. */
#ifndef WH_MATCH_CUDA_KERNELS_CUH
#define WH_MATCH_CUDA_KERNELS_CUH

#include "match/cuda/matcher.h"
#include "match/evidence.h"

struct wh_match_job {
    whorl_probe probe;
    float term_weights[WH_CONTENTS][WH_SCORE_TERMS]; /* by the print's content */
    const uint8_t *batch;
    int print_count;
    float *weights;
    uint8_t *scratch;
    size_t scratch_size;
    size_t print_scratch_size; /* the bytes of it that a print needs */
};

cudaError_t wh_launch_matcher(const wh_match_job &job, cudaStream_t stream);

#endif
