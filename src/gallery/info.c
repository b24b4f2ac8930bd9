/* Counts and sizes. */
#include "gallery/index/part.h"
#include "os/folder.h"
#include "whorl/extract.h"

typedef struct index_tally {
    size_t parts, in_state[WHORL_INDEX_CURRENT + 1];
    uint64_t bytes;
} index_tally;

static void count_part(void *user, const char *path, whorl_index_state state)
{
    index_tally *tally = user;
    tally->parts++;
    tally->in_state[state]++;
    tally->bytes += wh_regular_size(path);
}

static whorl_index_state state_of_whole(const index_tally *tally)
{
    if (tally->in_state[WHORL_INDEX_CURRENT] == tally->parts)
        return WHORL_INDEX_CURRENT;
    if (tally->in_state[WHORL_INDEX_MISSING] == tally->parts)
        return WHORL_INDEX_MISSING;
    return tally->in_state[WHORL_INDEX_DAMAGED] ? WHORL_INDEX_DAMAGED : WHORL_INDEX_BEHIND;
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
        .database_bytes = wh_regular_size(wh_gallery_path(gallery, WH_DATABASE_FILE).text),
    };
    wh_database_begin_read(gallery->database);
    info->schema_version = (int)wh_ask_integer(gallery->database, "PRAGMA user_version");
    count_rows(gallery->database, info);
    WH_TRY(wh_database_end(gallery->database, WHORL_OK, error));
    index_tally tally = {0};
    WH_TRY(wh_parts_visit(gallery, wh_shard_of(NULL), count_part, &tally, error));
    info->index_bytes = tally.bytes;
    info->index_state = state_of_whole(&tally);
    return WHORL_OK;
}
