/* The tables of an export: manifest.csv, prints.csv and metadata.csv. */
#ifndef WH_UPKEEP_EXPORT_TABLES_H
#define WH_UPKEEP_EXPORT_TABLES_H

#include "ingest/manifest_write.h"
#include "upkeep/upkeep.h"

enum {
    WH_EXPORT_MAX_KEYS = WHORL_MAX_MANIFEST_COLUMNS - WH_COLUMN_REASON
};

/* It starts zeroed. */
typedef struct wh_export_tables {
    wh_writer manifest, prints, metadata;
    const char *keys[WH_EXPORT_MAX_KEYS]; /* the manifest's, in order */
    size_t key_count;
    wh_arena arena;
} wh_export_tables;

typedef struct wh_exported_person {
    int64_t number;
    const char *id, *collection;
    const char *values[WH_EXPORT_MAX_KEYS]; /* for each key, or NULL */
} wh_exported_person;

/* A print's files, below the export's folder. Empty where there is none. */
typedef struct wh_exported_files {
    const char *source, *wht, *standard;
} wh_exported_files;

/* A person's prints, oldest first, in these columns. */
sqlite3_stmt *wh_exported_prints(wh_database *database, int64_t person);

enum {
    WH_EXPORTED_RECORD, /* prints.csv has those up to WH_EXPORTED_NAME */
    WH_EXPORTED_PRINT,
    WH_EXPORTED_POSITION,
    WH_EXPORTED_IMPRESSION,
    WH_EXPORTED_PPI,
    WH_EXPORTED_ORIGIN,
    WH_EXPORTED_EXTRACTOR,
    WH_EXPORTED_ENROLLED,
    WH_EXPORTED_SOURCE_PRINT,
    WH_EXPORTED_OUTLINE,
    WH_EXPORTED_SHA256_TEXT,
    WH_EXPORTED_NAME,
    WH_EXPORTED_SHA256,
    WH_EXPORTED_KEPT,
    WH_EXPORTED_TEMPLATE,
    WH_EXPORTED_GIVEN_PPI, /* from here on, what was said of the file at enrolment */
    WH_EXPORTED_GIVEN_PPI_Y,
    WH_EXPORTED_GIVEN_FORMAT,
    WH_EXPORTED_GIVEN_WIDTH,
    WH_EXPORTED_GIVEN_HEIGHT,
    WH_EXPORTED_GIVEN_POSITION,
    WH_EXPORTED_GIVEN_IMPRESSION,
};

/* These three need a transaction. Text that the manifest cannot give back is a fault. */
void wh_export_tables_begin(wh_export_tables *tables, wh_database *database);
void wh_export_tables_add_person(wh_export_tables *tables, const wh_upkeep *work,
                                 wh_exported_person *person, wh_arena *arena);
void wh_export_tables_add_print(wh_export_tables *tables, const wh_exported_person *person,
                                sqlite3_stmt *row, const wh_exported_files *files,
                                bool first_of_record, wh_arena *arena);

void wh_export_tables_free(wh_export_tables *tables);

#endif
