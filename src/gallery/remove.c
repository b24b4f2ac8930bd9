/* Erasure. SQLite zeroes the rows, and its triggers note the files that must follow them. */
#include <inttypes.h>

#include "gallery/audit/audit.h"
#include "gallery/index/part.h"
#include "gallery/sources.h"
#include "os/durable.h"

static whorl_status sweep_sources(const whorl_gallery *gallery, whorl_error *error)
{
    wh_database *database = gallery->database;
    sqlite3_stmt *orphans =
        wh_query_all(database, "SELECT sha256 FROM loose_sources AS loose WHERE NOT EXISTS"
                               " (SELECT 1 FROM kept_sources WHERE sha256 = loose.sha256)");
    while (wh_next_row(database, orphans)) {
        const wh_digest digest = wh_column_digest(orphans, 0);
        WH_TRY(wh_source_erase(gallery, &digest, error));
    }
    if (wh_ask_integer(database, "SELECT count(*) FROM loose_sources"))
        wh_run_script(database, "DELETE FROM loose_sources");
    return WHORL_OK;
}

/* Another program's VACUUM leaves spare copies of rows in the pages, and its ANALYZE may keep
 * samples of ids. Both raise the schema's number. */
static void zero_after_other_programs(wh_database *database)
{
    if (wh_ask_integer(database, "SELECT scrubbed FROM gallery") ==
            wh_ask_integer(database, "PRAGMA main.schema_version") ||
        !wh_database_zero_unused(database))
        return;
    wh_run_script(database, "DROP TABLE IF EXISTS sqlite_stat4");
    wh_run(database, "UPDATE gallery SET scrubbed = ?",
           wh_integer(wh_ask_integer(database, "PRAGMA main.schema_version")));
}

whorl_status wh_gallery_sweep(whorl_gallery *gallery, whorl_error *error)
{
    WH_TRY(wh_database_empty_wal(gallery->database, error));
    wh_database_begin_write(gallery->database);
    zero_after_other_programs(gallery->database);
    whorl_status status = wh_parts_sweep(gallery, error);
    if (status == WHORL_OK)
        status = sweep_sources(gallery, error);
    WH_TRY(wh_database_end(gallery->database, status, error));
    WH_TRY(wh_database_empty_wal(gallery->database, error));
    wh_folder_tidy(gallery->folder);
    return whorl_audit_catch_up(gallery, error);
}

static whorl_status delete_rows(const whorl_gallery *gallery, const char *id, int64_t record,
                                whorl_removal *removal, whorl_error *error)
{
    wh_database *database = gallery->database;
    int64_t person;
    WH_TRY(wh_find_person(gallery, id, &person, error));

    const wh_value chosen = record == WHORL_ALL_RECORDS ? wh_null() : wh_integer(record);
    sqlite3_stmt *counts = wh_query(database,
                                    "SELECT count(DISTINCT record), count(*),"
                                    " (SELECT count(*) FROM records WHERE person = ?1)"
                                    " FROM records JOIN prints ON record = records.number"
                                    " WHERE person = ?1 AND (?2 IS NULL OR record = ?2)",
                                    wh_integer(person), chosen);
    if (wh_next_row(database, counts)) {
        removal->records = (uint64_t)sqlite3_column_int64(counts, 0);
        removal->prints = (uint64_t)sqlite3_column_int64(counts, 1);
        removal->person = removal->records == (uint64_t)sqlite3_column_int64(counts, 2);
    }
    if (removal->person)
        wh_run(database, "DELETE FROM people WHERE number = ?", wh_integer(person));
    else if (removal->records)
        wh_run(database, "DELETE FROM records WHERE number = ?", chosen);
    else
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: '%s' has no record %" PRId64,
                       gallery->folder, id, record);
    wh_audit_note(gallery, &(wh_event){.kind = "remove", .person = person, .record = record});
    return WHORL_OK;
}

whorl_status whorl_gallery_remove(whorl_gallery *gallery, const char *id, int64_t record,
                                  whorl_removal *removal, whorl_error *error)
{
    *removal = (whorl_removal){0};
    /* Repeating a removal that was killed finds nobody, but must still delete the files. */
    WH_TRY(wh_gallery_sweep(gallery, error));
    wh_database_begin_write(gallery->database);
    WH_TRY(wh_database_end(gallery->database, delete_rows(gallery, id, record, removal, error),
                           error));
    return wh_gallery_sweep(gallery, error);
}
