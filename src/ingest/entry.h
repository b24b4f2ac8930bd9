/* One thing to enrol: a file of a list, or a row of a manifest. */
#ifndef WH_INGEST_ENTRY_H
#define WH_INGEST_ENTRY_H

#include "ingest/manifest.h"
#include "whorl/ingest.h"

/* Everything that a run is given. It has files, a manifest, or files held in memory. */
typedef struct wh_entries {
    const whorl_file_list *files;
    const whorl_manifest *manifest;
    const whorl_named_bytes *held;
    size_t held_count;
    const whorl_ingest_options *options;
} wh_entries;

size_t wh_entries_count(const wh_entries *entries);

typedef struct wh_entry {
    wh_arena arena; /* to be cleared, even after a failure */
    const char *path;
    const whorl_named_bytes *held; /* or NULL, for a file on the disk */
    bool in_folder;                /* it was found there, not asked for by name */
    size_t line;                   /* of the manifest, or 0 */
    const char *id;                /* empty if a field of the file is to give it */
    /* The run's, with what the row says in their place. */
    whorl_ingest_options options;
} wh_entry;

/* After a failure, too, the path, line and id are set. */
whorl_status wh_entry_at(const wh_entries *entries, size_t number, wh_entry *entry,
                         whorl_error *error);

/* Its file's size, or 0 for a pipe; and a copy of its bytes. */
size_t wh_entry_size(const wh_entry *entry);
whorl_status wh_entry_read(const wh_entry *entry, whorl_bytes *content, whorl_error *error);

/* The id that the entry is given outright, by its row or by the options; or NULL. */
const char *wh_entry_given_id(const wh_entries *entries, size_t number, wh_arena *arena);

#endif
