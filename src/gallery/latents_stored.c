/* A kept latent's file, and erasing a latent. */
#include "gallery/decisions.h"

whorl_status whorl_latent_file(whorl_gallery *gallery, int64_t latent, whorl_bytes *bytes,
                               whorl_error *error)
{
    *bytes = (whorl_bytes){0};
    wh_database *database = gallery->database;
    wh_database_begin_read(database);
    sqlite3_stmt *row =
        wh_query(database, "SELECT sha256 FROM latents WHERE number = ?", wh_integer(latent));
    const bool found = wh_next_row(database, row);
    wh_digest digest = {0};
    if (found)
        wh_column_bytes(row, 0, &digest, sizeof digest);
    WH_TRY(wh_database_end(database, found ? WHORL_OK : wh_fail_no_latent(gallery, latent, error),
                           error));
    return wh_source_load(gallery, &digest, bytes, error);
}

/* A note is spared only if it is surely on another mark: one elsewhere, or one that is kept. */
static whorl_status erase_notes(wh_database *database, whorl_marks *marks, int64_t latent,
                                whorl_error *error)
{
    for (whorl_decision each = {0};;) {
        WH_TRY(wh_decision_next(database, marks, &marks->arena, &each, error));
        if (!each.number)
            return WHORL_OK;
        if (each.compared.latent ? each.compared.latent == latent
                                 : each.bearing != WHORL_BEARING_NONE)
            wh_run(database,
                   "UPDATE decisions SET note = NULL, salt = NULL"
                   " WHERE note != '' AND (number = ?1 OR verifies = ?1)",
                   wh_integer(each.number));
    }
}

static whorl_status delete_latent(const whorl_gallery *gallery, int64_t latent, whorl_marks *marks,
                                  whorl_error *error)
{
    wh_database *database = gallery->database;
    WH_TRY(wh_marks_around(gallery, latent, marks, error));
    WH_TRY(erase_notes(database, marks, latent, error));
    const int64_t image = wh_image_of(database, latent);
    wh_run(database, "DELETE FROM marks WHERE number = ?", wh_integer(latent));
    wh_image_prune(database, image);
    wh_audit_note(gallery, &(wh_event){.kind = "latent_remove", .latent = latent});
    return WHORL_OK;
}

whorl_status whorl_latent_remove(whorl_gallery *gallery, int64_t latent, whorl_error *error)
{
    whorl_marks marks = {0};
    wh_database_begin_write(gallery->database);
    const whorl_status status =
        wh_end_change(gallery, delete_latent(gallery, latent, &marks, error), error);
    wh_arena_clear(&marks.arena);
    return status;
}
