#include "screen/cuda/chunks.h"

#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/numeric.h"

enum {
    MINUTIAE_PER_COPY = 16384
};

static size_t bytes_of(size_t prints, size_t minutiae)
{
    return prints * sizeof(uint64_t) + minutiae * (sizeof(wh_sketch) + sizeof(uint32_t));
}

/* Moves as many prints as fit from the front of `rest` into a new piece of the chunk. */
static void take_piece(wh_sketches *rest, size_t part, size_t size, wh_chunk *chunk,
                       wh_piece *piece)
{
    *piece = (wh_piece){part, *rest, chunk->print_count, chunk->minutia_count};
    for (; rest->print_count > 0; rest->print_count--, rest->first++) {
        const size_t minutiae = chunk->minutia_count + (rest->first[1] - rest->first[0]);
        if (chunk->print_count > 0 && bytes_of(chunk->print_count + 1, minutiae) > size)
            break;
        chunk->print_count++;
        chunk->minutia_count = minutiae;
    }
    piece->prints.print_count = chunk->print_count - piece->print_offset;
    chunk->piece_count += piece->prints.print_count > 0;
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

/* Any two neighbouring chunks hold more than `size` bytes between them. */
static size_t most_chunks(const wh_sketches *parts, size_t part_count, size_t size)
{
    size_t prints = 0;
    size_t minutiae = 0;
    for (const wh_sketches *part = parts; part < parts + part_count; part++) {
        prints += part->print_count;
        minutiae += part->first[part->print_count] - part->first[0];
    }
    return wh_min_size(prints, 2 * bytes_of(prints, minutiae) / (size + 1)) + 1;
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
    wh_chunk_layout at = {.first = chunk->minutia_count * sizeof(wh_sketch)};
    at.places = wh_chunk_aligned(at.first + (chunk->print_count + 1) * sizeof(uint64_t));
    at.size = wh_chunk_aligned(at.places + chunk->minutia_count * sizeof(uint32_t));
    return at;
}

wh_sketches wh_chunk_prints(const wh_chunk *chunk, const uint8_t *block)
{
    const wh_chunk_layout at = wh_chunk_lay_out(chunk);
    return (wh_sketches){chunk->print_count, (const uint64_t *)(block + at.first),
                         (const uint32_t *)(block + at.places), (const wh_sketch *)block};
}

void wh_chunk_pack_table(const wh_chunk *chunk, uint8_t *block)
{
    uint64_t *first = (uint64_t *)(block + wh_chunk_lay_out(chunk).first);
    for (size_t k = 0; k < chunk->piece_count; k++) {
        const wh_piece piece = chunk->pieces[k];
        const uint64_t shift = piece.minutia_offset - piece.prints.first[0];
        for (size_t i = 0; i < piece.prints.print_count; i++)
            first[piece.print_offset + i] = piece.prints.first[i] + shift;
    }
    first[chunk->print_count] = chunk->minutia_count;
}

void wh_chunk_pack_minutiae(const wh_chunk *chunk, int threads, uint8_t *block)
{
    wh_sketch *sketches = (wh_sketch *)block;
    uint32_t *places = (uint32_t *)(block + wh_chunk_lay_out(chunk).places);
#pragma omp parallel num_threads(wh_thread_count(threads)) if (chunk->minutia_count >              \
                                                               MINUTIAE_PER_COPY)
    for (size_t k = 0; k < chunk->piece_count; k++) {
        const wh_sketches *prints = &chunk->pieces[k].prints;
        const size_t end = prints->first[prints->print_count];
#pragma omp for schedule(dynamic) nowait
        for (size_t from = prints->first[0]; from < end; from += MINUTIAE_PER_COPY) {
            const size_t count = wh_min_size(MINUTIAE_PER_COPY, end - from);
            const size_t to = chunk->pieces[k].minutia_offset + (from - prints->first[0]);
            memcpy(sketches + to, prints->sketches + from, count * sizeof *sketches);
            memcpy(places + to, prints->places + from, count * sizeof *places);
        }
    }
}
