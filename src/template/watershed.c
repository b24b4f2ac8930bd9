/* A watershed on the distance from the edge of the ridges. Unclear ground counts for little of that
 * distance, so a crease that reaches the edge parts two marks, and a smudge within one does not. */
#include "template/watershed.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numeric.h"

/* Depths are chamfer distances. */
enum {
    STRAIGHT = 5,
    DIAGONAL = 7,
    CLEAR_COST = 32,
    LEAST_DEPTH = 2 * STRAIGHT * CLEAR_COST, /* of a basin kept apart from one that it touches */
    SWEEPS = 2,                              /* each way; a path along a crease may turn back */
};
/* Two basins are one mark unless the neck is narrower than this share of the narrower of them. */
static const float NECK = 0.75f;

/* The first four come before a cell, row by row, and the rest after it. */
static const struct {
    int x, y, length;
} NEIGHBOURS[] = {{-1, 0, STRAIGHT}, {0, -1, STRAIGHT}, {-1, -1, DIAGONAL}, {1, -1, DIAGONAL},
                  {1, 0, STRAIGHT},  {0, 1, STRAIGHT},  {1, 1, DIAGONAL},   {-1, 1, DIAGONAL}};

typedef struct terrain {
    const whorl_template *features;
    int *depths;
    int *parents; /* a forest, each of whose roots is its basin's deepest cell */
} terrain;

/* WH_NO_BASIN beyond the map. */
static int neighbour(const whorl_template *features, int cell, size_t way)
{
    const int x = cell % features->map_columns + NEIGHBOURS[way].x;
    const int y = cell / features->map_columns + NEIGHBOURS[way].y;
    const bool inside = x >= 0 && y >= 0 && x < features->map_columns && y < features->map_rows;
    return inside ? y * features->map_columns + x : WH_NO_BASIN;
}

static void lower_depth(const terrain *work, int cell, size_t first_way)
{
    const float clarity = (float)work->features->map[cell].quality / WH_MAX_QUALITY;
    const int cost = 1 + wh_round(CLEAR_COST * wh_square(wh_square(clarity)));
    for (size_t way = first_way; way < first_way + WH_COUNT(NEIGHBOURS) / 2; way++) {
        const int other = neighbour(work->features, cell, way);
        const int depth =
            cost * NEIGHBOURS[way].length + (other == WH_NO_BASIN ? 0 : work->depths[other]);
        work->depths[cell] = wh_min(work->depths[cell], depth);
    }
}

static void measure_depths(const terrain *work, int cells)
{
    for (int cell = 0; cell < cells; cell++)
        work->depths[cell] = work->features->map[cell].quality ? INT32_MAX : 0;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int cell = 0; cell < cells; cell++)
            lower_depth(work, cell, 0);
        for (int cell = cells - 1; cell >= 0; cell--)
            lower_depth(work, cell, WH_COUNT(NEIGHBOURS) / 2);
    }
}

static int root_of(int *parents, int cell)
{
    while (parents[cell] != cell)
        cell = parents[cell] = parents[parents[cell]];
    return cell;
}

/* The cell joins its deepest neighbour, and so does any basin that it meets but for a neck. */
static void flood(const terrain *work, int cell)
{
    int *parents = work->parents;
    const int *depths = work->depths;
    int met[WH_COUNT(NEIGHBOURS)], count = 0, deepest = cell;
    for (size_t way = 0; way < WH_COUNT(NEIGHBOURS); way++) {
        const int other = neighbour(work->features, cell, way);
        if (other == WH_NO_BASIN || parents[other] == WH_NO_BASIN)
            continue;
        deepest = count == 0 || depths[other] > depths[deepest] ? other : deepest;
        met[count++] = other;
    }
    parents[cell] = deepest;
    for (int i = 0; i < count; i++) {
        const int own = root_of(parents, cell), other = root_of(parents, met[i]);
        const int lesser = depths[own] < depths[other] ? own : other;
        if (depths[lesser] < LEAST_DEPTH || (float)depths[cell] >= NECK * (float)depths[lesser])
            parents[lesser] = lesser == own ? other : own;
    }
}

static int by_falling_key(const void *left, const void *right)
{
    return WH_ORDER(*(const uint64_t *)right, *(const uint64_t *)left);
}

static void flood_all(const terrain *work, int cells, uint64_t *keys)
{
    size_t count = 0;
    for (int cell = 0; cell < cells; cell++) {
        work->parents[cell] = WH_NO_BASIN;
        if (work->depths[cell])
            keys[count++] = (uint64_t)work->depths[cell] << 32 | (uint64_t)cell;
    }
    qsort(keys, count, sizeof *keys, by_falling_key);
    for (size_t i = 0; i < count; i++)
        flood(work, (int)(uint32_t)keys[i]);
    for (size_t i = 0; i < count; i++)
        work->parents[(uint32_t)keys[i]] = root_of(work->parents, (int)(uint32_t)keys[i]);
}

whorl_status wh_watershed(const whorl_template *features, int **basins, whorl_error *error)
{
    const int cells = features->map_columns * features->map_rows;
    const terrain work = {features, calloc((size_t)cells, sizeof(int)),
                          calloc((size_t)cells, sizeof(int))};
    uint64_t *keys = calloc((size_t)cells, sizeof *keys);
    const bool allocated = work.depths && work.parents && keys;
    if (allocated) {
        measure_depths(&work, cells);
        flood_all(&work, cells, keys);
    }
    free(keys);
    free(work.depths);
    *basins = work.parents;
    return allocated ? WHORL_OK : wh_fail_memory(error);
}
