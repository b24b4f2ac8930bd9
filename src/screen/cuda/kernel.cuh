/* The screen as CUDA kernels. */
#ifndef WH_SCREEN_CUDA_KERNEL_CUH
#define WH_SCREEN_CUDA_KERNEL_CUH

#include "gpu/cuda.cuh"
#include "screen/kernel.h"

/* The GPU needs no more of a panel than this. */
constexpr size_t WH_GPU_PANEL_SIZE = offsetof(wh_panel, weights) + WH_SKETCH_CELLS * WH_LANES;

/* A block takes a while to load its panel, so one launch screens several chunks. */
constexpr int WH_CHUNKS_PER_LAUNCH = 32;

/* Every pointer is the device's. */
struct wh_screen_job {
    const wh_panel *panel;
    int first_level; /* added to each score */
    int chunk_count;
    /* Where `coded` is set, only the prints of the panel's basis are screened. */
    wh_sketches chunks[WH_CHUNKS_PER_LAUNCH];
    uint16_t *scores[WH_CHUNKS_PER_LAUNCH]; /* added to */
};

/* How the kernels fill one GPU. */
struct wh_screen_launch {
    void (*kernel)(wh_screen_job job);
    int blocks, threads;
    size_t shared_bytes;
};

/* For the current GPU, of whose shared memory a block may take `shared_bytes`. */
whorl_status wh_plan_sketch_launch(size_t shared_bytes, wh_screen_launch *launch,
                                   whorl_error *error);
whorl_status wh_plan_code_launch(wh_screen_launch *launch, whorl_error *error);

#endif
