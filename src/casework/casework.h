/* What the files on latents, hits and duplicates share. */
#ifndef WH_CASEWORK_CASEWORK_H
#define WH_CASEWORK_CASEWORK_H

#include "gallery/audit/audit.h"
#include "gallery/markup.h"

static inline const char *wh_text_or_null(wh_arena *arena, sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NULL
                                                           : wh_arena_column(arena, row, column);
}

/* Empty for NULL. */
static inline whorl_sha256 wh_column_sha256(sqlite3_stmt *row, int column)
{
    whorl_sha256 digest = {""};
    wh_column_bytes(row, column, digest.hex, sizeof digest.hex - 1);
    return digest;
}

/* Of a row of `decisions`: the id of the person whom it is about. */
#define WH_SUBJECT_ID "coalesce((SELECT id FROM people WHERE number = person), subject)"

/* Joins each row of `hits` to the newest decision on its print, as `newest`. */
#define WH_JOIN_HIT_DECISION                                                                       \
    " LEFT JOIN conclusions AS newest ON newest.number = (SELECT max(number) FROM decisions"       \
    " WHERE mark = hits.latent AND print = hits.print AND +verifies IS NULL)"
#define WH_HIT_OPINION                                                                             \
    "coalesce(newest.time, decided) AS decided, coalesce(newest.examiner, hits.examiner)"          \
    " AS examiner, coalesce(nullif(newest.note, ''), hits.note) AS note"

/* A file is noted before it is written, so that the next sweep finds that of a killed run. */
static inline whorl_status wh_announce_source(const whorl_gallery *gallery, const wh_digest *digest,
                                              whorl_error *error)
{
    wh_database_begin_write(gallery->database);
    wh_run(gallery->database, "INSERT OR IGNORE INTO loose_sources VALUES (?)",
           wh_digest_value(digest));
    return wh_database_end(gallery->database, WHORL_OK, error);
}

/* Ends a write transaction, then deletes the files and logs the changes that it has left. */
static inline whorl_status wh_end_change(whorl_gallery *gallery, whorl_status status,
                                         whorl_error *error)
{
    status = wh_database_end(gallery->database, status, error);
    const whorl_status swept = wh_gallery_sweep(gallery, status == WHORL_OK ? error : NULL);
    return status == WHORL_OK ? swept : status;
}

#endif
