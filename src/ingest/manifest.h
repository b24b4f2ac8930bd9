/* The inside of a manifest. Its rows stay text until they are needed. */
#ifndef WH_INGEST_MANIFEST_H
#define WH_INGEST_MANIFEST_H

#include "base/arena.h"
#include "ingest/columns.h"

typedef struct wh_manifest_row {
    const char *text;
    size_t line;
} wh_manifest_row;

struct whorl_manifest {
    wh_arena arena;
    const char *path;
    char *text;
    char separator;
    wh_columns columns;
    wh_manifest_row *rows;
    size_t count;
};

/* One row, in the order of wh_column and then of the metadata keys. An absent cell is empty. */
typedef struct wh_cells {
    const char *text[WH_COLUMNS + WHORL_MAX_MANIFEST_COLUMNS];
} wh_cells;

void wh_cells_clear(wh_cells *cells);

/* The cells lie in the arena, and are set even if the row is refused as misshapen. */
whorl_status wh_manifest_cells(const whorl_manifest *manifest, size_t row, wh_arena *arena,
                               wh_cells *cells, whorl_error *error);

#endif
