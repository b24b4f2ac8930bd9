/* What the files on latents, hits and duplicates share. */
#ifndef WH_GALLERY_CASES_H
#define WH_GALLERY_CASES_H

#include <inttypes.h>

#include "gallery/arena.h"
#include "gallery/audit.h"
#include "whorl/cases.h"

static inline whorl_status wh_fail_no_latent(const whorl_gallery *gallery, int64_t latent,
                                             whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no latent %" PRId64, gallery->folder, latent);
}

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

/* Joins each row of `hits` to the newest decision on its print, as `newest`. */
#define WH_JOIN_HIT_DECISION                                                                       \
    " LEFT JOIN conclusions AS newest ON newest.number = (SELECT max(number) FROM decisions"       \
    " WHERE mark = hits.latent AND print = hits.print AND +verifies IS NULL)"
#define WH_HIT_OPINION                                                                             \
    "coalesce(newest.time, decided) AS decided, coalesce(newest.examiner, hits.examiner)"          \
    " AS examiner, coalesce(nullif(newest.note, ''), hits.note) AS note"

/* Ends a write transaction, then deletes the files and logs the changes that it has left. */
static inline whorl_status wh_end_change(whorl_gallery *gallery, whorl_status status,
                                         whorl_error *error)
{
    status = wh_database_end(gallery->database, status, error);
    const whorl_status swept = wh_gallery_sweep(gallery, status == WHORL_OK ? error : NULL);
    return status == WHORL_OK ? swept : status;
}

/* All of a markup but its template, as JSON for the caller to free. */
whorl_status wh_markup_annotations(const whorl_markup *markup, char **text, whorl_error *error);

/* These need a transaction. The first gives 0 after the last latent. */
int64_t wh_next_latent(wh_database *database, int64_t after);
whorl_status wh_markup_load(const whorl_gallery *gallery, int64_t latent, int revision,
                            whorl_markup **markup, whorl_error *error);
whorl_status wh_revision_extent(const whorl_gallery *gallery, int64_t latent, int revision,
                                wh_arena *arena, const whorl_extent **extent, whorl_error *error);

#endif
