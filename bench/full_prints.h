/* Synthetic prints that take the room and the time of real ones, since they have maps and
 * embeddings too. Running the network on millions would take hours, so each minutia borrows the
 * embedding of a donor's minutia that lies and points much as it does. */
#ifndef BENCH_FULL_PRINTS_H
#define BENCH_FULL_PRINTS_H

#include <limits.h>
#include <unistd.h>

#include "base/error.h"
#include "index/index.h"
#include "synth/flow.h"
#include "template/frame.h"
#include "workload.h"

enum {
    DONOR_ZONES = 3, /* along each side of a print */
    DONOR_DIRECTIONS = 8,
    DONOR_GROUPS = DONOR_ZONES * DONOR_ZONES * DONOR_DIRECTIONS,
    DONORS_PER_GROUP = 512,

    FULL_PRINT_BYTES = 31000, /* in the index, on average */
    FULL_PRINT_PERIOD = 9,    /* pixels */
    FULL_PRINT_CLARITY = 85,
    MOST_DISTINCT_PRINTS = 1000000,
};

typedef struct donors {
    wh_embedding embeddings[DONOR_GROUPS][DONORS_PER_GROUP];
    int counts[DONOR_GROUPS];
} donors;

static inline int donor_group(const whorl_template *features, const wh_minutia *minutia)
{
    const int column = minutia->x * DONOR_ZONES / (features->map_columns * WH_MAP_CELL + 1);
    const int row = minutia->y * DONOR_ZONES / (features->map_rows * WH_MAP_CELL + 1);
    return (wh_min(row, DONOR_ZONES - 1) * DONOR_ZONES + wh_min(column, DONOR_ZONES - 1)) *
               DONOR_DIRECTIONS +
           minutia->angle * DONOR_DIRECTIONS / WH_TURN;
}

static inline void add_donor(donors *pool, const whorl_template *features)
{
    for (int i = 0; features->embeddings && i < features->minutia_count; i++) {
        const int group = donor_group(features, &features->minutiae[i]);
        if (pool->counts[group] < DONORS_PER_GROUP)
            pool->embeddings[group][pool->counts[group]++] = features->embeddings[i];
    }
}

/* The map follows the finger's flow, but its phases are random. */
static inline void draw_map(size_t finger, whorl_template *features)
{
    enum {
        STEP = 3 /* cells that share a direction */
    };
    wh_random random = wh_random_stream(WORKLOAD_SEED, finger);
    const wh_finger_flow flow = wh_finger_flow_random(&random);
    const int columns = features->map_columns, rows = features->map_rows;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            const wh_xy place = {(float)(2 * column + 1 - columns) / (float)columns,
                                 (float)(rows - 2 * row - 1) / (float)columns};
            wh_map_cell *cell = &features->map[row * columns + column];
            *cell = (wh_map_cell){
                .flow = row % STEP || column % STEP
                            ? cell[-(row % STEP) * columns - column % STEP].flow
                            : wh_angle_from_radians(2 * wh_finger_flow_direction(&flow, place)),
                .period = FULL_PRINT_PERIOD * WH_PERIOD_STEPS,
                .quality = wh_finger_outline(place) <= 1 ? FULL_PRINT_CLARITY : 0,
                .phase = (uint8_t)wh_random_bits(&random),
            };
        }
    }
}

/* A print_maker, whose recipe is the donors. There must be some. */
static inline whorl_template *make_full_print(size_t finger, const void *recipe)
{
    const donors *pool = recipe;
    whorl_error error;
    whorl_template *bare = synthetic_print(finger, WORKLOAD_PRINT_MINUTIAE), *full;
    must(wh_template_new(WORKLOAD_PRINT_MINUTIAE, bare->source_width / WH_MAP_CELL,
                         bare->source_height / WH_MAP_CELL, &full, &error),
         &error);
    must(wh_template_allocate_embeddings(full, &error), &error);
    draw_map(finger, full);
    wh_random random = wh_random_stream(~WORKLOAD_SEED, finger);
    for (int i = 0; i < WORKLOAD_PRINT_MINUTIAE; i++) {
        full->minutiae[i] = bare->minutiae[i];
        int group = donor_group(full, &full->minutiae[i]);
        while (pool->counts[group] == 0)
            group = (group + 1) % DONOR_GROUPS;
        full->embeddings[i] =
            pool->embeddings[group][wh_random_below(&random, pool->counts[group])];
    }
    whorl_template_free(bare);
    return full;
}

/* The `kept` minutiae of a full print that lie nearest to its first, jittered, and with some of
 * their embeddings' bits wrong. */
static inline whorl_probe *embedded_probe(size_t finger, const donors *pool, int kept)
{
    enum {
        JITTER = 3, /* pixels, and steps of angle */
    };
    whorl_template *mark = make_full_print(finger, pool);
    wh_random random = wh_random_stream(WORKLOAD_SEED + 1, finger);
    const wh_point centre = wh_position(mark->minutiae);
    for (int i = 0; i < kept; i++) {
        int nearest = i;
        for (int k = i; k < mark->minutia_count; k++)
            if (wh_distance_squared(wh_position(&mark->minutiae[k]), centre) <
                wh_distance_squared(wh_position(&mark->minutiae[nearest]), centre))
                nearest = k;
        wh_minutia taken = mark->minutiae[nearest];
        wh_embedding embedding = mark->embeddings[nearest];
        mark->minutiae[nearest] = mark->minutiae[i];
        mark->embeddings[nearest] = mark->embeddings[i];
        taken.x += wh_random_below(&random, 2 * JITTER + 1) - JITTER;
        taken.y += wh_random_below(&random, 2 * JITTER + 1) - JITTER;
        taken.angle += wh_random_below(&random, 2 * JITTER + 1) - JITTER;
        for (size_t byte = 0; byte < sizeof embedding.bits; byte++)
            ((uint8_t *)embedding.bits)[byte] ^= 1 << wh_random_below(&random, CHAR_BIT);
        mark->minutiae[i] = taken;
        mark->embeddings[i] = embedding;
    }
    mark->minutia_count = kept;
    whorl_error error;
    whorl_probe *probe;
    must(whorl_probe_create(mark, NULL, &probe, &error), &error);
    whorl_template_free(mark);
    return probe;
}

/* How often the same prints must be repeated, so that the distinct ones are soon made and fit in
 * half of the host's memory. A GPU holds each copy. */
static inline size_t copies_needed(size_t prints)
{
    const size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    const size_t most = wh_min_size(MOST_DISTINCT_PRINTS, memory / 2 / FULL_PRINT_BYTES);
    return (prints + most - 1) / most;
}

/* It borrows the segments of `distinct`, and repeats those from `first` on. */
static inline whorl_index *repeated_index(const whorl_index *distinct, size_t first, size_t copies)
{
    whorl_error error;
    whorl_index *index;
    must(whorl_index_create(&index, &error), &error);
    for (size_t copy = 0; copy < copies; copy++)
        for (size_t i = copy ? first : 0; i < distinct->segment_count; i++)
            must(wh_index_borrow(index, &distinct->segments[i]) ? WHORL_OK : wh_fail_memory(&error),
                 &error);
    return index;
}

/* As in a file, and in the host's memory. */
static inline double index_bytes_per_print(const whorl_index *index)
{
    double bytes = 0;
    for (size_t i = 0; i < index->segment_count; i++)
        bytes += (double)index->segments[i].block.size;
    return bytes / (double)index->print_count;
}

#endif
