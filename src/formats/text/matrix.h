/* A matrix of numbers as text; docs/guide/integrator/filters.md has the rules. */
#ifndef WH_FORMATS_TEXT_MATRIX_H
#define WH_FORMATS_TEXT_MATRIX_H

#include "formats/format.h"

typedef struct wh_matrix {
    int max_side;
    bool doubles; /* otherwise floats */

    int width, height;
    wh_writer values; /* the caller discards them, even after a failure */
} wh_matrix;

/* Set the first two fields, and zero the rest. */
whorl_status wh_matrix_decode(wh_span file, wh_matrix *matrix, whorl_error *error);

/* For a raster of one channel. */
void wh_matrix_encode(const whorl_raster *raster, char separator, wh_writer *out);

#endif
