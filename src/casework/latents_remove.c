/* Erasing a mark of a case. */
#include "casework/decisions.h"

/* A note is spared only if it is surely on another mark: one elsewhere, or one in a case. */
static whorl_status erase_notes(wh_database *database, whorl_marks *marks, int64_t latent,
                                whorl_error *error)
{
    for (whorl_decision each = {0};;) {
        WH_TRY(wh_decision_next(database, marks, &marks->arena, &each, error));
        if (!each.number)
            return WHORL_OK;
        const whorl_mark *on = wh_marks_numbered(marks, each.compared.mark);
        if (on && on->name ? on->number == latent : each.bearing != WHORL_BEARING_NONE)
            wh_run(database,
                   "UPDATE decisions SET note = NULL, salt = NULL"
                   " WHERE note != '' AND (number = ?1 OR verifies = ?1)",
                   wh_integer(each.number));
    }
}

static whorl_status delete_mark(const whorl_gallery *gallery, int64_t mark, whorl_marks *marks,
                                whorl_error *error)
{
    wh_database *database = gallery->database;
    WH_TRY(wh_check_mark_shown(gallery, mark, error));
    WH_TRY(wh_marks_around(gallery, mark, marks, error));
    WH_TRY(erase_notes(database, marks, mark, error));
    const int64_t image = wh_image_of(database, mark);
    wh_run(database, "DELETE FROM marks WHERE number = ?", wh_integer(mark));
    wh_image_prune(database, image);
    wh_audit_note(gallery, &(wh_event){.kind = "latent_remove", .latent = mark});
    return WHORL_OK;
}

whorl_status wh_erase_mark(const whorl_gallery *gallery, int64_t mark, whorl_error *error)
{
    whorl_marks marks = {0};
    const whorl_status status = delete_mark(gallery, mark, &marks, error);
    wh_arena_clear(&marks.arena);
    return status;
}

whorl_status whorl_latent_remove(whorl_gallery *gallery, int64_t latent, whorl_error *error)
{
    wh_database_begin_write(gallery->database);
    return wh_end_change(gallery, wh_erase_mark(gallery, latent, error), error);
}
