/* Erasure. SQLite zeroes the rows, and its triggers note the files that must follow them. */
#include "gallery/remove.h"

#include <inttypes.h>

#include "gallery/audit/audit.h"
#include "gallery/index/part.h"
#include "gallery/sources.h"
#include "gallery/validate.h"
#include "gallery/words.h"
#include "os/durable.h"
#include "whorl/expunge.h"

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
    /* Under the lock, or it could take the link by which another writer will wipe its journal. */
    if (wh_database_healthy(gallery->database))
        wh_folder_tidy(gallery->folder);
    WH_TRY(wh_database_end(gallery->database, status, error));
    WH_TRY(wh_database_empty_wal(gallery->database, error));
    return whorl_audit_catch_up(gallery, error);
}

whorl_status wh_count_removal(const whorl_gallery *gallery, const char *id, int64_t record,
                              int64_t *person, whorl_removal *removal, whorl_error *error)
{
    wh_database *database = gallery->database;
    WH_TRY(wh_find_person(gallery, id, person, error));

    const wh_value chosen = record == WHORL_ALL_RECORDS ? wh_null() : wh_integer(record);
    sqlite3_stmt *counts = wh_query(database,
                                    "SELECT count(DISTINCT record), count(*),"
                                    " (SELECT count(*) FROM records WHERE person = ?1)"
                                    " FROM records JOIN prints ON record = records.number"
                                    " WHERE person = ?1 AND (?2 IS NULL OR record = ?2)",
                                    wh_integer(*person), chosen);
    if (wh_next_row(database, counts)) {
        removal->records = (uint64_t)sqlite3_column_int64(counts, 0);
        removal->prints = (uint64_t)sqlite3_column_int64(counts, 1);
        removal->person = removal->records == (uint64_t)sqlite3_column_int64(counts, 2);
    }
    if (!removal->person && !removal->records)
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: '%s' has no record %" PRId64,
                       gallery->folder, id, record);
    return WHORL_OK;
}

/* An id of a digit or two could be any number of the reason's. */
static bool names_person(wh_database *database, int64_t person, const char *reason, wh_arena *arena)
{
    sqlite3_stmt *row =
        wh_query(database,
                 "SELECT iif(length(id) > 2, id, ''), name.value FROM people" WH_JOIN_DETAILS
                 " WHERE number = ?",
                 wh_integer(person));
    if (!wh_next_row(database, row))
        return false;
    const char *said = wh_words_of(reason, arena);
    const char *id = wh_words_of(wh_column_text(row, 0), arena);
    const char *name = wh_words_of(wh_column_text(row, 1), arena);
    const size_t shared = wh_words_found(name, said, true);
    sqlite3_reset(row);
    return (wh_word_count(id) && strstr(said, id)) ||
           (shared && shared >= wh_min_size(wh_word_count(name), 2));
}

static whorl_status check_reason(wh_database *database, int64_t person, const char *reason,
                                 whorl_error *error)
{
    WH_TRY(wh_check_utf8("the reason", reason, error));
    WH_TRY(wh_check_text("the reason", reason, WHORL_MAX_REASON, error));
    wh_arena arena = {0};
    const whorl_status status = names_person(database, person, reason, &arena)
                                    ? wh_fail(error, WHORL_ERR_ARGUMENT,
                                              "the reason stays in the audit log for good, so "
                                              "leave out the person's id and name")
                                    : wh_arena_status(&arena, error);
    wh_arena_clear(&arena);
    return status;
}

whorl_status whorl_gallery_check_reason(whorl_gallery *gallery, const char *const *ids,
                                        size_t count, const char *reason, whorl_error *error)
{
    wh_database *database = gallery->database;
    whorl_status status = WHORL_OK;
    wh_database_begin_read(database);
    for (size_t i = 0; reason && i < count && status == WHORL_OK; i++) {
        int64_t person;
        if (wh_find_person(gallery, ids[i], &person, NULL) == WHORL_OK)
            status = check_reason(database, person, reason, error);
    }
    return wh_database_end(database, status, error);
}

static whorl_status delete_rows(const whorl_gallery *gallery, const char *id, int64_t record,
                                const char *reason, whorl_removal *removal, whorl_error *error)
{
    wh_database *database = gallery->database;
    int64_t person;
    WH_TRY(wh_count_removal(gallery, id, record, &person, removal, error));
    if (reason)
        WH_TRY(check_reason(database, person, reason, error));
    if (removal->person) {
        wh_run(database, "DELETE FROM people WHERE number = ?", wh_integer(person));
    } else {
        /* Not by a trigger, since replacing a record leaves the reports as they were issued. */
        wh_run(database,
               "UPDATE reports SET html = NULL WHERE number IN (" WH_REPORTS_OF_RECORD ")",
               wh_text(id), wh_integer(record));
        wh_run(database, "DELETE FROM records WHERE number = ?", wh_integer(record));
    }
    const wh_event event = {.kind = "remove", .person = person, .record = record};
    if (reason)
        return wh_audit_note_details(gallery, event, json_pack("{ss}", "reason", reason), error);
    wh_audit_note(gallery, &event);
    return WHORL_OK;
}

whorl_status whorl_gallery_expunge(whorl_gallery *gallery, const char *id, int64_t record,
                                   const char *reason, whorl_removal *removal, whorl_error *error)
{
    *removal = (whorl_removal){0};
    /* Repeating a removal that was killed finds nobody, but must still delete the files. */
    WH_TRY(wh_gallery_sweep(gallery, error));
    wh_database_begin_write(gallery->database);
    WH_TRY(wh_database_end(gallery->database,
                           delete_rows(gallery, id, record, reason, removal, error), error));
    return wh_gallery_sweep(gallery, error);
}

whorl_status whorl_gallery_remove(whorl_gallery *gallery, const char *id, int64_t record,
                                  whorl_removal *removal, whorl_error *error)
{
    return whorl_gallery_expunge(gallery, id, record, NULL, removal, error);
}
