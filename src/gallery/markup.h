/* A latent's markup, to and from its stored form. */
#ifndef WH_GALLERY_MARKUP_H
#define WH_GALLERY_MARKUP_H

#include "gallery/gallery.h"
#include "whorl/cases.h"

static inline whorl_status wh_fail_no_latent(const whorl_gallery *gallery, int64_t latent,
                                             whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no latent %" PRId64, gallery->folder, latent);
}

/* All of a markup but its template, as JSON for the caller to free. */
whorl_status wh_markup_annotations(const whorl_markup *markup, char **text, whorl_error *error);

/* From a row's annotations and template. Free the markup after a failure as well. */
whorl_status wh_markup_of_row(sqlite3_stmt *row, whorl_markup **markup, whorl_error *error);

/* These need a transaction. The first gives 0 after the last latent. */
int64_t wh_next_latent(wh_database *database, int64_t after);
whorl_status wh_markup_load(const whorl_gallery *gallery, int64_t latent, int revision,
                            whorl_markup **markup, whorl_error *error);
whorl_status wh_revision_extent(const whorl_gallery *gallery, int64_t latent, int revision,
                                wh_arena *arena, const whorl_extent **extent, whorl_error *error);

#endif
