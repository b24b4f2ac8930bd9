/* The full matcher on a GPU. It has two slots, each with a pinned buffer, a device buffer
 * and a stream, so that the host can fill or read one while the GPU works on the other. */
#ifndef WH_MATCH_CUDA_MATCHER_H
#define WH_MATCH_CUDA_MATCHER_H

#include "gpu/device.h"
#include "match/probe.h"

WHORL_BEGIN

enum {
    WH_GPU_SLOTS = 2,
    WH_GPU_BATCH = 8192,
    /* A warp sorts in quadratic time, so palms are left to the host. */
    WH_GPU_MAX_MINUTIAE = 512,
};

/* One print of a batch. Its embeddings, its minutiae and its map lie in that order at `offset` in
 * the batch. */
typedef struct wh_gpu_print {
    uint32_t offset;
    uint16_t minutia_count; /* 0 to pass it over */
    uint16_t map_columns, map_rows;
    uint16_t embedding_count; /* 0, or as many as the minutiae */
} wh_gpu_print;

/* A slot's pinned memory. */
typedef struct wh_gpu_batch {
    uint8_t *bytes; /* they start with WH_GPU_BATCH of wh_gpu_print */
    size_t capacity;
    float *weights; /* of the evidence, for each print */
} wh_gpu_batch;

typedef struct wh_gpu_matcher wh_gpu_matcher;

/* Takes at most `memory` bytes of the GPU. `*matcher` is NULL, and that is no failure, if they are
 * too few to be of use. */
whorl_status wh_gpu_matcher_open(wh_gpu gpu, size_t memory, wh_gpu_matcher **matcher,
                                 whorl_error *error);
void wh_gpu_matcher_close(wh_gpu_matcher *matcher);

bool wh_gpu_matcher_takes(const wh_gpu_matcher *matcher, const whorl_probe *probe);

/* Waits for the GPU to be free, and keeps it until wh_gpu_matcher_end, which must follow a failure
 * too.
 */
whorl_status wh_gpu_matcher_begin(wh_gpu_matcher *matcher, const whorl_probe *probe,
                                  whorl_error *error);
void wh_gpu_matcher_end(wh_gpu_matcher *matcher);

wh_gpu_batch wh_gpu_matcher_slot(const wh_gpu_matcher *matcher, int slot);

/* Queues the copy of the slot's first `size` bytes, the matching, and the copy back. */
whorl_status wh_gpu_matcher_submit(wh_gpu_matcher *matcher, int slot, int print_count, size_t size,
                                   whorl_error *error);
whorl_status wh_gpu_matcher_wait(wh_gpu_matcher *matcher, int slot, whorl_error *error);

WHORL_END

#endif
