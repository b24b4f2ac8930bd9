/* What a manifest's header means. */
#ifndef WH_INGEST_COLUMNS_H
#define WH_INGEST_COLUMNS_H

#include "base/arena.h"
#include "formats/text/csv.h"
#include "whorl/manifest.h"

typedef enum wh_column {
    WH_COLUMN_PATH,
    WH_COLUMN_ID,
    WH_COLUMN_POSITION,
    WH_COLUMN_IMPRESSION,
    WH_COLUMN_RESOLUTION,
    WH_COLUMN_COLLECTION,
    WH_COLUMN_FORMAT,
    WH_COLUMN_SIZE,
    WH_COLUMN_ID_FROM,
    WH_COLUMN_IF_TAKEN,
    WH_COLUMN_REASON, /* from here on, only lists of skipped files are written with them */
    WH_COLUMN_NO_IMAGES,
    WH_COLUMNS,
} wh_column;

/* Before a title, it makes the rest a metadata key, exactly as it is spelt. */
#define WH_KEY_PREFIX "meta:"
#define WH_UNNAMED_COLUMN (-1)

typedef struct wh_columns {
    int width; /* up to the last that has a title */
    /* Each one's wh_column, or WH_COLUMNS plus the number of its key. */
    int meaning[WHORL_MAX_MANIFEST_COLUMNS];
    bool has[WH_COLUMNS];
    const char *keys[WHORL_MAX_MANIFEST_COLUMNS];
    size_t key_count;
} wh_columns;

const char *wh_column_name(wh_column column);
bool wh_is_path_title(const char *title);
whorl_status wh_columns_read(wh_csv header, wh_arena *arena, wh_columns *columns,
                             whorl_error *error);

/* Whether a title of this spelling would be read as this metadata key. */
bool wh_key_is_plain(const char *key);

#endif
