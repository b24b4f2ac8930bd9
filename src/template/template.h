/* The inside of a template. Everything is at WHORL_PPI. */
#ifndef WH_TEMPLATE_TEMPLATE_H
#define WH_TEMPLATE_TEMPLATE_H

#include <stdalign.h>

#include "template/angle.h"
#include "whorl/template.h"

enum {
    WH_MAX_COORDINATE = 16383,
    WH_MAP_CELL = 8,     /* pixels to a side of a map cell */
    WH_PERIOD_STEPS = 8, /* steps to a pixel of ridge period */
    WH_MAX_QUALITY = 100,
};

typedef struct wh_minutia {
    int16_t x, y;
    uint8_t angle;
    uint8_t type;    /* whorl_minutia_type */
    uint8_t quality; /* how likely it is real, 1 to 100; 0 if not given */
} wh_minutia;

/* Cell (column, row) covers the pixels from (column, row) * WH_MAP_CELL onward, and describes the
 * ridges there as a wave: cos(phase + 2 pi d / period) is 1 on a crest, where d is the distance
 * from the cell's centre to the right of the direction flow / 2. */
typedef struct wh_map_cell {
    uint8_t flow;    /* twice the ridges' direction, as an angle: they have no forward end */
    uint8_t period;  /* in 1 / WH_PERIOD_STEPS pixels */
    uint8_t quality; /* how clear the ridges are, 1 to 100; 0 for background */
    uint8_t phase;   /* as an angle */
} wh_map_cell;

enum {
    WH_EMBEDDING_CELLS = 16,
    WH_EMBEDDING_CELL_BITS = 32,
    WH_FULL_CELL_WEIGHT = UINT8_MAX,
};

/* A learned descriptor of the skin round a minutia, as 4 x 4 cells. A cell's weight is low where
 * the print shows little. */
typedef struct wh_embedding {
    alignas(16) uint8_t bits[WH_EMBEDDING_CELLS][WH_EMBEDDING_CELL_BITS / 8];
    uint8_t weights[WH_EMBEDDING_CELLS];
} wh_embedding;

struct whorl_template {
    whorl_origin origin;
    int extractor_version;
    int source_width, source_height;
    double source_ppi_x, source_ppi_y;

    int minutia_count;
    wh_minutia *minutiae;

    int map_columns, map_rows; /* 0 in a template of minutiae alone */
    wh_map_cell *map;
    wh_embedding *embeddings; /* by minutia; NULL unless the learned front end made the map */
};

/* What a template holds beside its minutiae; each kind has all that the one before has. */
typedef enum wh_content {
    WH_MINUTIAE_ALONE,
    WH_WITH_MAP,
    WH_WITH_EMBEDDINGS,
    WH_CONTENTS,
} wh_content;

WH_INLINE wh_content wh_template_content(const whorl_template *features)
{
    return features->embeddings ? WH_WITH_EMBEDDINGS
           : features->map      ? WH_WITH_MAP
                                : WH_MINUTIAE_ALONE;
}

/* Refuses too few, and too many. */
whorl_status wh_check_minutia_count(size_t minutia_count, whorl_error *error);

/* A zeroed template of these sizes, at WHORL_PPI. The count is checked. */
whorl_status wh_template_new(size_t minutia_count, int map_columns, int map_rows,
                             whorl_template **result, whorl_error *error);
whorl_status wh_template_copy(const whorl_template *features, whorl_template **copy,
                              whorl_error *error);
/* Makes room for them, unless there is. */
whorl_status wh_template_allocate_embeddings(whorl_template *features, whorl_error *error);

/* The pixel at the centre of a cell, along either axis. */
WH_INLINE int wh_map_centre(int cell)
{
    return cell * WH_MAP_CELL + WH_MAP_CELL / 2;
}

/* The cell under a point, or NULL outside the map. */
WH_INLINE const wh_map_cell *wh_template_cell(const whorl_template *features, int x, int y)
{
    const int column = x / WH_MAP_CELL;
    const int row = y / WH_MAP_CELL;
    if (x < 0 || y < 0 || column >= features->map_columns || row >= features->map_rows)
        return NULL;
    return &features->map[row * features->map_columns + column];
}

#endif
