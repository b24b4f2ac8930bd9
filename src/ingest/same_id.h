/* The entries that are given one id. They do not conflict, in this run or a repeat, so each must be
 * known by its digest before any is judged. */
#ifndef WH_INGEST_SAME_ID_H
#define WH_INGEST_SAME_ID_H

#include "gallery/sources.h"
#include "ingest/entry.h"

typedef struct wh_family {
    const struct wh_member *members;
    size_t size;
    wh_digest *digests; /* sorted; NULL until they are needed */
    size_t digest_count;
    const whorl_metadata
        *disputed; /* the keys on which its rows differ, with the last row's value */
    size_t disputed_count;
    bool stored; /* one of its files is in the gallery */
} wh_family;

/* It starts zeroed. */
typedef struct wh_kin {
    wh_arena arena;
    struct wh_member *members;
    wh_family **family_of; /* for each entry; NULL if it is alone */
} wh_kin;

whorl_status wh_kin_find(const wh_entries *entries, wh_kin *kin, whorl_error *error);
void wh_kin_free(wh_kin *kin);

static inline wh_family *wh_kin_family(const wh_kin *kin, size_t entry)
{
    return kin->family_of ? kin->family_of[entry] : NULL;
}

static inline whorl_status wh_fail_crowded(const char *id, size_t count, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_LIMIT, "%zu files for the one id '%s'; the limit is %d", count,
                   id, WHORL_MAX_FILES_PER_ID);
}

/* The value that the family's rows settle on, if they differ; or NULL. */
const char *wh_kin_value(const wh_family *family, const char *key);

/* Gives a row those values, so that no row changes what another has stored, in this run or a
 * repeat. Returns a key whose value the row has lost, or NULL. */
const char *wh_kin_align_metadata(const wh_family *family, wh_entry *entry);

/* Reads the family's rows and files, the first time only. */
whorl_status wh_kin_digest(wh_kin *kin, wh_family *family, const wh_entries *entries,
                           whorl_error *error);

#endif
