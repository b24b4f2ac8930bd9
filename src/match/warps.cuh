/* The full matcher as a CUDA kernel, one warp to a print. */
#ifndef WH_MATCH_WARPS_CUH
#define WH_MATCH_WARPS_CUH

#include "match/card.h"
#include "match/evidence.h"

struct wh_warp_job {
    whorl_probe probe;
    float clue_weights[2][WH_CLUES]; /* for a print without a map, and with one */
    const uint8_t *batch;
    int print_count;
    int *next_print; /* zero at the start */
    float *weights;
    uint8_t *scratch;
    size_t room; /* the bytes of it that each warp has */
};

/* How many warps the card can run at once. */
cudaError_t wh_count_warps(int *warps);

cudaError_t wh_launch_warps(const wh_warp_job &job, int warps, cudaStream_t stream);

#endif
