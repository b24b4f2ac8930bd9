/* An index on a GPU. The chunks that fit stay there; the others are copied in for every pass.
 * Chunks take two slots in turn, so that one slot copies while the other computes. */
#ifndef WH_SCREEN_CUDA_INDEX_CUH
#define WH_SCREEN_CUDA_INDEX_CUH

#include <mutex>

#include "gpu/cuda.cuh"
#include "gpu/stream.h"
#include "screen/backend.h"
#include "screen/cuda/chunks.h"
#include "screen/cuda/kernel.cuh"

constexpr size_t WH_SCAN_SLOTS = 2;

struct wh_scan_slot {
    wh_gpu_stream stream; /* its pinned buffer stages what cannot be copied from where it lies */
    uint8_t *buffer;      /* on the GPU, for a streamed chunk */
    uint16_t *scores;     /* on the GPU, of the chunks of one launch */
};

struct wh_gpu_index {
    wh_gpu gpu;
    wh_chunks plan;
    size_t resident_count; /* the leading chunks, which lie end to end in `resident` */
    uint8_t *memory;       /* one allocation, which the other device pointers point into */
    size_t memory_size;
    uint8_t *resident;
    uint8_t *panels; /* of WH_GPU_PANEL_SIZE */
    int panel_capacity;
    wh_screen_launch launches[WH_SCREEN_BASES];
    wh_scan_slot slots[WH_SCAN_SLOTS];
    void **pinned; /* by part: the start of its registered memory, or NULL */
    size_t part_count;
    mutable std::mutex turn; /* one pass fills the GPU, so searches may as well queue */
};

inline bool wh_gpu_index_is_pinned(const wh_gpu_index &index, const wh_chunk &chunk)
{
    for (size_t i = 0; i < chunk.piece_count; i++)
        if (!index.pinned[chunk.pieces[i].part])
            return false;
    return true;
}

/* Copies the resident chunks to the GPU. */
whorl_status wh_gpu_index_upload(const wh_gpu_index &index, whorl_error *error);

/* wh_backend's `screen`. */
whorl_status wh_gpu_index_screen(const void *state, const wh_screening *screenings, size_t count,
                                 int threads, whorl_error *error);

#endif
