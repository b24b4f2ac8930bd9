/* An index cut into chunks of like size, whatever the sizes of its parts. A chunk is what a GPU
 * copies and screens in one go. */
#ifndef WH_SCREEN_CUDA_CHUNKS_H
#define WH_SCREEN_CUDA_CHUNKS_H

#include "screen/panel.h"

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
    size_t print_count, coded_count, minutia_count;
} wh_chunk;

typedef struct wh_chunks {
    wh_chunk *chunks;
    wh_piece *pieces;
    size_t count;
    size_t max_size, max_prints;
} wh_chunks;

/* Where a chunk's arrays start once it is packed into one block. `first` is at the start. */
typedef struct wh_chunk_layout {
    size_t coded, places, sketches, codes, size;
} wh_chunk_layout;

enum {
    WH_CHUNK_ALIGNMENT = 256,
    WH_CHUNK_PADDING = 512, /* a kernel may read so far past a print, and ignore what it gets */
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

/* Packs what comes before the places: `first` and `coded`. */
void wh_chunk_pack_tables(const wh_chunk *chunk, uint8_t *block);

typedef enum wh_minutia_array {
    WH_SKETCH_ARRAY = WH_BY_SKETCHES,
    WH_CODE_ARRAY = WH_BY_CODES,
    WH_PLACE_ARRAY,
    WH_MINUTIA_ARRAYS,
} wh_minutia_array;

/* Some bytes of the index, and where they belong in a packed chunk. */
typedef struct wh_chunk_copy {
    const uint8_t *source;
    size_t offset, size;
} wh_chunk_copy;

/* What one piece gives to an array, which may be nothing. */
wh_chunk_copy wh_piece_copy(const wh_chunk *chunk, const wh_piece *piece, wh_minutia_array array);

/* Returns the whole array, with the block as its source. */
wh_chunk_copy wh_chunk_pack_array(const wh_chunk *chunk, wh_minutia_array array, int threads,
                                  uint8_t *block);

WHORL_END

#endif
