/* An index cut into chunks of like size, whatever the sizes of its parts. A chunk is what a GPU
 * copies and screens in one go. */
#ifndef WH_SCREEN_CUDA_CHUNKS_H
#define WH_SCREEN_CUDA_CHUNKS_H

#include "index/sketch.h"

WHORL_BEGIN

/* What one part gives to a chunk. */
typedef struct wh_piece {
    size_t part;
    wh_sketches prints;
    size_t print_offset, minutia_offset; /* in the chunk */
} wh_piece;

typedef struct wh_chunk {
    const wh_piece *pieces;
    size_t piece_count;
    size_t first_print; /* in the index */
    size_t print_count, minutia_count;
} wh_chunk;

typedef struct wh_chunks {
    wh_chunk *chunks;
    wh_piece *pieces;
    size_t count;
    size_t max_size, max_prints;
} wh_chunks;

/* Where a chunk's arrays start once it is packed into one block. The sketches come first. */
typedef struct wh_chunk_layout {
    size_t first, places, size;
} wh_chunk_layout;

enum {
    WH_CHUNK_ALIGNMENT = 256
};

static inline size_t wh_chunk_aligned(size_t size)
{
    return (size + WH_CHUNK_ALIGNMENT - 1) / WH_CHUNK_ALIGNMENT * WH_CHUNK_ALIGNMENT;
}

/* Each chunk has about `size` bytes, and at least one print. False if out of memory; free the plan
 * even then. */
bool wh_chunks_plan(const wh_sketches *parts, size_t part_count, size_t size, wh_chunks *plan);
void wh_chunks_free(wh_chunks *plan);

wh_chunk_layout wh_chunk_lay_out(const wh_chunk *chunk);

/* The prints of a packed chunk. The block is not read, so it may be a device's. */
wh_sketches wh_chunk_prints(const wh_chunk *chunk, const uint8_t *block);

/* These two pack a chunk: its table `first`, and everything else. */
void wh_chunk_pack_table(const wh_chunk *chunk, uint8_t *block);
void wh_chunk_pack_minutiae(const wh_chunk *chunk, int threads, uint8_t *block);

WHORL_END

#endif
