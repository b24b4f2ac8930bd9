/* Writing tables that read back as manifests. */
#ifndef WH_INGEST_MANIFEST_WRITE_H
#define WH_INGEST_MANIFEST_WRITE_H

#include "base/writer.h"
#include "ingest/manifest.h"
#include "whorl/ingest.h"

/* As wh_csv_write, but in valid UTF-8, or the manifest would be refused whole. */
void wh_write_cell(wh_writer *out, const char *before, const char *text);

/* The first `columns` of the known ones, and then the metadata keys. */
void wh_write_header(wh_writer *out, wh_column columns, const char *const *keys, size_t key_count,
                     wh_arena *arena);

/* These two leave alone a cell that has text. */
void wh_cells_fill(wh_cells *cells, wh_column column, const char *text);
void wh_cells_fill_from(wh_cells *cells, const whorl_ingest_options *options, wh_arena *arena);

#endif
