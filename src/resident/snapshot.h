/* One loading of a gallery's index, which then follows the database. One thread at a time. */
#ifndef WH_RESIDENT_SNAPSHOT_H
#define WH_RESIDENT_SNAPSHOT_H

#include "gallery/index/part.h"
#include "os/folder.h"
#include "resident/delta.h"

typedef struct wh_snapshot {
    whorl_gallery *gallery;
    wh_file_id file; /* the database that the handle has open */
    int threads;
    wh_index_delta prints;
    wh_part_stamp *stamps; /* of the parts, as `prints` has them */
    size_t stamp_count;
    bool followed;
    int64_t data_version; /* if so, SQLite's count of changes at that moment */
} wh_snapshot;

/* Follow it before use, since the gallery may change during the loading. */
whorl_status wh_snapshot_load(const char *path, int threads, const whorl_progress *progress,
                              wh_snapshot **snapshot, whorl_error *error);
void wh_snapshot_free(wh_snapshot *snapshot);

typedef enum wh_following {
    WH_UNCHANGED,
    WH_UPDATED,  /* the additions are to be attached again */
    WH_OUTGROWN, /* it has more than the changes allowed, and is still behind */
    WH_FOREIGN,  /* another database has taken this one's place */
} wh_following;

/* Brings the prints to the gallery's state at one moment during the call. */
whorl_status wh_snapshot_follow(wh_snapshot *snapshot, size_t most_changes, wh_following *outcome,
                                whorl_error *error);

#endif
