/* Making sketches and codes, and the layout of their cells. */
#ifndef WH_INDEX_SKETCHER_H
#define WH_INDEX_SKETCHER_H

#include "index/sketch.h"
#include "template/frame.h"

/* Fills a place and a sketch for each minutia, and a code if the print has embeddings. False if out
 * of memory. */
bool wh_sketch_print(const whorl_template *features, uint32_t *places, wh_sketch *sketches,
                     wh_code *codes);

static inline uint32_t wh_place_of(const wh_minutia *minutia)
{
    return (uint32_t)minutia->x / WH_PLACE_UNIT << WH_PLACE_X_SHIFT |
           (uint32_t)minutia->y / WH_PLACE_UNIT << WH_PLACE_Y_SHIFT | minutia->angle;
}

wh_code wh_code_of(const wh_embedding *embedding);

/* The middle of a spot, in a minutia's frame. Cell = spot * WH_SKETCH_DIRECTIONS + direction. */
wh_point wh_sketch_spot_centre(int spot);

#endif
