/* The entries that were skipped, as a manifest that needs neither the run's flags nor its folder.
 */
#ifndef WH_INGEST_RETRY_H
#define WH_INGEST_RETRY_H

#include "base/writer.h"
#include "ingest/same_id.h"

/* It starts zeroed; discard the writer at the end. */
typedef struct wh_retry {
    wh_writer skipped; /* for each, its number, `repeats_id`, and its reason as a C string */
} wh_retry;

/* Refuses a path that cannot be written, or that holds anything but an earlier list. */
whorl_status wh_retry_begin(const wh_entries *entries, whorl_error *error);

/* `repeats_id` as in wh_submission. */
void wh_retry_note(wh_retry *retry, size_t entry, bool repeats_id, const char *reason);
whorl_status wh_retry_write(const wh_retry *retry, const wh_entries *entries,
                            const wh_id_groups *groups, whorl_error *error);

#endif
