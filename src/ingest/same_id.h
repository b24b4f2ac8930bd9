/* The entries that are given one id. They do not conflict, in this run or a repeat, so each must be
 * known by its digest before any is judged. */
#ifndef WH_INGEST_SAME_ID_H
#define WH_INGEST_SAME_ID_H

#include "gallery/sources.h"
#include "ingest/entry.h"

typedef struct wh_id_group {
    const struct wh_id_entry *members;
    size_t size;
    wh_digest *digests; /* sorted; NULL until they are needed */
    size_t digest_count;
    const whorl_metadata
        *disputed; /* the keys on which its rows differ, with the last row's value */
    size_t disputed_count;
    bool stored; /* one of its files is in the gallery */
} wh_id_group;

/* It starts zeroed. */
typedef struct wh_id_groups {
    wh_arena arena;
    struct wh_id_entry *members;
    wh_id_group **group_of; /* for each entry; NULL if it is alone */
} wh_id_groups;

whorl_status wh_id_groups_find(const wh_entries *entries, wh_id_groups *groups, whorl_error *error);
void wh_id_groups_free(wh_id_groups *groups);

static inline wh_id_group *wh_id_group_of(const wh_id_groups *groups, size_t entry)
{
    return groups->group_of ? groups->group_of[entry] : NULL;
}

static inline whorl_status wh_fail_too_many_files(const char *id, size_t count, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_LIMIT, "%zu files for the one id '%s'; the limit is %d", count,
                   id, WHORL_MAX_FILES_PER_ID);
}

/* The value that the group's rows settle on, if they differ; or NULL. */
const char *wh_id_group_value(const wh_id_group *group, const char *key);

/* Gives a row those values, so that no row changes what another has stored, in this run or a
 * repeat. Returns a key whose value the row has lost, or NULL. */
const char *wh_id_group_align_metadata(const wh_id_group *group, wh_entry *entry);

/* Reads the group's rows and files, the first time only. */
whorl_status wh_id_group_digest(wh_id_groups *groups, wh_id_group *group, const wh_entries *entries,
                                whorl_error *error);

#endif
