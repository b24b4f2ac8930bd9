#include "screen/cuda/chunks.h"

#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/numeric.h"

enum {
    BYTES_PER_COPY = 1 << 18
};

static size_t bytes_of(size_t prints, size_t minutiae, bool with_codes)
{
    return prints * (sizeof(uint64_t) + with_codes) +
           minutiae * wh_sketched_minutia_size(with_codes);
}

/* Moves as many prints as fit from the front of `rest` into a new piece of the chunk. */
static void take_piece(wh_sketches *rest, size_t part, size_t size, wh_chunk *chunk,
                       wh_piece *piece)
{
    *piece = (wh_piece){part, *rest, chunk->print_count, chunk->minutia_count};
    size_t taken = 0;
    for (; taken < rest->print_count; taken++) {
        const size_t minutiae =
            chunk->minutia_count + (rest->first[taken + 1] - rest->first[taken]);
        const size_t coded = chunk->coded_count + wh_has_codes(rest, taken);
        if (chunk->print_count > 0 && bytes_of(chunk->print_count + 1, minutiae, coded) > size)
            break;
        chunk->print_count++;
        chunk->coded_count = coded;
        chunk->minutia_count = minutiae;
    }
    piece->prints.print_count = taken;
    chunk->piece_count += taken > 0;
    *rest = wh_sketches_slice(*rest, taken, rest->print_count - taken);
}

static void close_chunk(wh_chunks *plan, wh_chunk *chunk)
{
    const size_t size = wh_chunk_lay_out(chunk).size;
    plan->max_size = size > plan->max_size ? size : plan->max_size;
    if (chunk->print_count > plan->max_prints)
        plan->max_prints = chunk->print_count;
    plan->chunks[plan->count++] = *chunk;
    *chunk = (wh_chunk){.pieces = chunk->pieces + chunk->piece_count,
                        .first_print = chunk->first_print + chunk->print_count};
}

/* Any two neighbouring chunks hold more than `size` bytes between them, if all had codes. */
static size_t most_chunks(const wh_sketches *parts, size_t part_count, size_t size)
{
    size_t prints = 0;
    size_t minutiae = 0;
    for (const wh_sketches *part = parts; part < parts + part_count; part++) {
        prints += part->print_count;
        minutiae += part->first[part->print_count] - part->first[0];
    }
    return wh_min_size(prints, 2 * bytes_of(prints, minutiae, true) / (size + 1)) + 1;
}

bool wh_chunks_plan(const wh_sketches *parts, size_t part_count, size_t size, wh_chunks *plan)
{
    const size_t most = most_chunks(parts, part_count, size);
    *plan = (wh_chunks){.chunks = calloc(most, sizeof(wh_chunk)),
                        .pieces = calloc(most + part_count, sizeof(wh_piece))};
    if (!plan->chunks || !plan->pieces)
        return false;
    wh_chunk chunk = {.pieces = plan->pieces};
    for (size_t part = 0; part < part_count; part++) {
        for (wh_sketches rest = parts[part]; rest.print_count > 0;) {
            wh_piece *piece = plan->pieces + (chunk.pieces - plan->pieces) + chunk.piece_count;
            take_piece(&rest, part, size, &chunk, piece);
            if (rest.print_count > 0)
                close_chunk(plan, &chunk);
        }
    }
    if (chunk.print_count > 0)
        close_chunk(plan, &chunk);
    return true;
}

void wh_chunks_free(wh_chunks *plan)
{
    free(plan->chunks);
    free(plan->pieces);
    *plan = (wh_chunks){0};
}

wh_chunk_layout wh_chunk_lay_out(const wh_chunk *chunk)
{
    const size_t minutiae = chunk->minutia_count;
    wh_chunk_layout at = {.coded = (chunk->print_count + 1) * sizeof(uint64_t)};
    at.places = wh_chunk_aligned(at.coded + (chunk->coded_count ? chunk->print_count : 0));
    at.sketches = wh_chunk_aligned(at.places + minutiae * sizeof(uint32_t));
    at.codes = at.sketches + minutiae * sizeof(wh_sketch);
    const size_t end = at.codes + (chunk->coded_count ? minutiae * sizeof(wh_code) : 0);
    at.size = wh_chunk_aligned(end + WH_CHUNK_PADDING);
    return at;
}

wh_sketches wh_chunk_prints(const wh_chunk *chunk, const uint8_t *block)
{
    const wh_chunk_layout at = wh_chunk_lay_out(chunk);
    return (wh_sketches){chunk->print_count,
                         (const uint64_t *)block,
                         (const uint32_t *)(block + at.places),
                         (const wh_sketch *)(block + at.sketches),
                         chunk->coded_count ? (const wh_code *)(block + at.codes) : NULL,
                         chunk->coded_count ? block + at.coded : NULL};
}

void wh_chunk_pack_tables(const wh_chunk *chunk, uint8_t *block)
{
    uint64_t *first = (uint64_t *)block;
    uint8_t *coded = block + wh_chunk_lay_out(chunk).coded;
    for (size_t k = 0; k < chunk->piece_count; k++) {
        const wh_piece piece = chunk->pieces[k];
        const uint64_t shift = piece.minutia_offset - piece.prints.first[0];
        for (size_t i = 0; i < piece.prints.print_count; i++)
            first[piece.print_offset + i] = piece.prints.first[i] + shift;
        for (size_t i = 0; chunk->coded_count && i < piece.prints.print_count; i++)
            coded[piece.print_offset + i] = wh_has_codes(&piece.prints, i);
    }
    first[chunk->print_count] = chunk->minutia_count;
}

/* The array's start in `prints`, its offset in the chunk, and the size of one element. */
static wh_chunk_copy array_of(const wh_chunk *chunk, const wh_sketches *prints,
                              wh_minutia_array array)
{
    const wh_chunk_layout at = wh_chunk_lay_out(chunk);
    if (array == WH_PLACE_ARRAY)
        return (wh_chunk_copy){(const uint8_t *)prints->places, at.places, sizeof(uint32_t)};
    if (array == WH_SKETCH_ARRAY)
        return (wh_chunk_copy){(const uint8_t *)prints->sketches, at.sketches, sizeof(wh_sketch)};
    if (chunk->coded_count && prints->codes)
        return (wh_chunk_copy){(const uint8_t *)prints->codes, at.codes, sizeof(wh_code)};
    return (wh_chunk_copy){0};
}

wh_chunk_copy wh_piece_copy(const wh_chunk *chunk, const wh_piece *piece, wh_minutia_array array)
{
    const wh_chunk_copy one = array_of(chunk, &piece->prints, array);
    const size_t start = piece->prints.first[0];
    const size_t count = piece->prints.first[piece->prints.print_count] - start;
    return one.size
               ? (wh_chunk_copy){one.source + start * one.size,
                                 one.offset + piece->minutia_offset * one.size, count * one.size}
               : one;
}

wh_chunk_copy wh_chunk_pack_array(const wh_chunk *chunk, wh_minutia_array array, int threads,
                                  uint8_t *block)
{
    const wh_sketches packed = wh_chunk_prints(chunk, block);
    wh_chunk_copy whole = array_of(chunk, &packed, array);
    whole.size *= chunk->minutia_count;
#pragma omp parallel num_threads(wh_thread_count(threads)) if (whole.size > BYTES_PER_COPY)
    for (size_t k = 0; k < chunk->piece_count; k++) {
        const wh_chunk_copy copy = wh_piece_copy(chunk, &chunk->pieces[k], array);
#pragma omp for schedule(dynamic) nowait
        for (size_t done = 0; done < copy.size; done += BYTES_PER_COPY)
            memcpy(block + copy.offset + done, copy.source + done,
                   wh_min_size(BYTES_PER_COPY, copy.size - done));
    }
    return whole;
}
