/* What the files on latents, hits and duplicates share. */
#ifndef WH_GALLERY_CASES_H
#define WH_GALLERY_CASES_H

#include <inttypes.h>

#include "gallery/audit.h"
#include "whorl/cases.h"

static inline whorl_status wh_fail_no_latent(const whorl_gallery *gallery, int64_t latent,
                                             whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no latent %" PRId64, gallery->folder, latent);
}

static inline whorl_status wh_fail_solved(const whorl_gallery *gallery, int64_t latent,
                                          whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_CONFLICT,
                   "%s: latent %" PRId64 " is solved as someone else's; reopen it first",
                   gallery->folder, latent);
}

/* As whorl_hit_decide, inside a transaction, and whether or not the two have made a hit. */
whorl_status wh_give_verdict(const whorl_gallery *gallery, int64_t latent, int64_t person,
                             whorl_verdict verdict, whorl_error *error);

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

/* These two need a transaction. The first gives 0 after the last latent. */
int64_t wh_next_latent(wh_database *database, int64_t after);
whorl_status wh_markup_load(const whorl_gallery *gallery, int64_t latent, int revision,
                            whorl_markup **markup, whorl_error *error);

#endif
