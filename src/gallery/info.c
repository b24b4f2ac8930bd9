/* Counts and sizes. */
#include <sys/stat.h>

#include "gallery/gallery.h"
#include "whorl/extract.h"

static uint64_t file_size(const whorl_gallery *gallery, const char *name)
{
    struct stat about;
    return stat(wh_gallery_path(gallery, name).text, &about) == 0 ? (uint64_t)about.st_size : 0;
}

static void count_rows(wh_database *database, whorl_gallery_info *info)
{
    sqlite3_stmt *row =
        wh_query(database,
                 "SELECT (SELECT count(*) FROM people), (SELECT count(*) FROM records),"
                 " (SELECT count(*) FROM prints),"
                 " (SELECT count(*) FROM prints WHERE origin = 0 AND extractor_version < ?),"
                 " count(*), sum(source_size) FROM (SELECT DISTINCT * FROM kept_sources)",
                 wh_integer(whorl_extractor_version()));
    if (!wh_next_row(database, row))
        return;
    info->people = (uint64_t)sqlite3_column_int64(row, 0);
    info->records = (uint64_t)sqlite3_column_int64(row, 1);
    info->prints = (uint64_t)sqlite3_column_int64(row, 2);
    info->outdated_prints = (uint64_t)sqlite3_column_int64(row, 3);
    info->source_files = (uint64_t)sqlite3_column_int64(row, 4);
    info->source_bytes = (uint64_t)sqlite3_column_int64(row, 5);
}

whorl_status whorl_gallery_describe(whorl_gallery *gallery, whorl_gallery_info *info,
                                    whorl_error *error)
{
    *info = (whorl_gallery_info){
        .schema_version = WH_SCHEMA_VERSION,
        .database_bytes = file_size(gallery, WH_DATABASE_FILE),
        .index_bytes = file_size(gallery, WH_INDEX_FILE),
    };
    wh_database_begin_read(gallery->database);
    count_rows(gallery->database, info);
    WH_TRY(wh_database_end(gallery->database, WHORL_OK, error));
    return wh_gallery_index_state(gallery, &info->index_state, error);
}
