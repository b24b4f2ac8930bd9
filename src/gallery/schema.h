/* Upgrading, or just reading, the casework of a gallery that is older than marks. */
#ifndef WH_GALLERY_SCHEMA_H
#define WH_GALLERY_SCHEMA_H

#include "gallery/gallery.h"

enum {
    WH_FIRST_SCHEMA_OF_MARKS = 3
};

/* Call it before a transaction that reads marks, hits or decisions. A handle that only reads an old
 * gallery is given temporary tables of those names, which hold what an upgrade would make. */
whorl_status wh_schema_present(const whorl_gallery *gallery, whorl_error *error);

/* These need a transaction on the old schema. The second makes the temporary tables, and `reopened`
 * with the numbers of the latents that are no longer solved. */
whorl_status wh_upgrade_to_marks(const whorl_gallery *gallery, whorl_error *error);
whorl_status wh_translate_casework(const whorl_gallery *gallery, whorl_error *error);
void wh_drop_translation(wh_database *database);

/* `latents` and `conclusions`. `kind` is "TEMP", or empty. */
void wh_create_views(wh_database *database, const char *kind);

/* The rows that `reviews` should have. More conditions may follow. */
#define WH_REVIEWS_DUE                                                                             \
    "SELECT it.number, mark, case_number, print, disputed, blind AND known, time, NULL FROM"       \
    " (SELECT *, EXISTS (SELECT 1 FROM prints WHERE number = print) AS known FROM conclusions)"    \
    " AS it CROSS JOIN marks ON mark = marks.number CROSS JOIN images ON image = images.number"    \
    " CROSS JOIN exhibits ON exhibit = exhibits.number"                                            \
    " WHERE NOT superseded AND (disputed OR standing = 0 AND known)"

/* Adds examiners' work to the tables of marks, or to their translation. */
void wh_add_examinations(wh_database *database, bool temporary);
void wh_drop_temporary_examinations(wh_database *database);

#endif
