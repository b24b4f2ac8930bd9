/* What the first stage of a search knows of a print, at twenty bytes a minutia, and sixteen more
 * if the print has embeddings.
 *
 * A minutia's sketch is a sparse cylinder: the cell that each of its best neighbours falls in.
 * The probe holds the dense side, a weight for every cell, so comparing is a sum of look-ups.
 *
 * Its code is the first byte of each cell of its embedding, which is trained to stand for the rest.
 */
#ifndef WH_INDEX_SKETCH_H
#define WH_INDEX_SKETCH_H

#include <stdint.h>

#include "whorl/common.h"

enum {
    WH_SKETCH_NEIGHBOURS = 8,
    WH_SKETCH_RADIUS = 126,
    WH_SKETCH_SPOTS = 139,                                      /* places in the disc */
    WH_SKETCH_DIRECTIONS = 12,                                  /* relative to the minutia's own */
    WH_SKETCH_NO_CELL = WH_SKETCH_SPOTS * WH_SKETCH_DIRECTIONS, /* for a lack of neighbours */
    WH_SKETCH_CELLS = WH_SKETCH_NO_CELL + 1,
    /* Cell numbers are stored times this, as byte offsets into the probe's table. */
    WH_SKETCH_STRIDE = 32,

    WH_CODE_CELLS = 16,

    /* A place is x, y and angle in one word, from the top bits down. */
    WH_PLACE_X_SHIFT = 20,
    WH_PLACE_Y_SHIFT = 8,
    WH_PLACE_MASK = 0xFFF,
    WH_PLACE_UNIT = 4, /* pixels */
};

typedef struct wh_sketch {
    uint16_t cells[WH_SKETCH_NEIGHBOURS];
} wh_sketch;

typedef struct wh_code {
    uint8_t cells[WH_CODE_CELLS];
} wh_code;

/* The sketches of consecutive prints. Print i has minutiae first[i] to first[i + 1], top down. */
typedef struct wh_sketches {
    size_t print_count;
    const uint64_t *first;
    const uint32_t *places;
    const wh_sketch *sketches;
    /* These two are NULL if no print has codes. One that has none still takes up their room. */
    const wh_code *codes;
    const uint8_t *coded; /* by print: 1 if it has them */
} wh_sketches;

static inline bool wh_has_codes(const wh_sketches *prints, size_t print)
{
    return prints->coded && prints->coded[print];
}

static inline wh_sketches wh_sketches_slice(wh_sketches prints, size_t from, size_t count)
{
    prints.print_count = count;
    prints.first += from;
    prints.coded = prints.coded ? prints.coded + from : NULL;
    return prints;
}

static inline size_t wh_sketched_minutia_size(bool with_code)
{
    return sizeof(uint32_t) + sizeof(wh_sketch) + (with_code ? sizeof(wh_code) : 0);
}

#endif
