/* What the files on decisions share. */
#ifndef WH_GALLERY_DECISIONS_H
#define WH_GALLERY_DECISIONS_H

#include "gallery/cases.h"
#include "whorl/decisions.h"

/* Conditions on a row of `decisions` that is called `it`. A mark that is kept twice, as two regions
 * of one photograph are, makes two comparisons with a print. */
#define WH_SUPERSEDED                                                                              \
    "EXISTS (SELECT 1 FROM decisions WHERE probe = it.probe AND print = it.print"                  \
    " AND number > it.number AND verifies IS NULL AND coalesce(it.latent = ifnull(latent, 0), 1)"  \
    " AND coalesce(probe_print = it.probe_print, 1))"
#define WH_DISPUTED                                                                                \
    "EXISTS (SELECT 1 FROM decisions WHERE verifies = it.number AND conclusion != it.conclusion)"

/* Columns to start a query with, and their reader. */
#define WH_COMPARED "probe, probe_print, latent, print"
enum {
    WH_COMPARED_COLUMNS = 4
};
whorl_comparison wh_column_comparison(sqlite3_stmt *row);

/* False for a gallery of the first schema that is open for reading, and so was not upgraded. */
static inline bool wh_has_decisions(wh_database *database)
{
    return wh_ask_integer(database, "PRAGMA user_version") >= 2;
}

/* What the log holds in place of a row's note; empty if it has none, or it has been erased. */
whorl_status wh_note_digest(wh_database *database, int64_t row, whorl_sha256 *digest,
                            whorl_error *error);

/* WHORL_ERR_DAMAGED if the entry is a decision or verification that the gallery tells otherwise. */
whorl_status wh_decision_vouch(whorl_gallery *gallery, const whorl_audit_entry *entry,
                               whorl_error *error);

#endif
