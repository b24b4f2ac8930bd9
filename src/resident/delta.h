/* A gallery's index as it was loaded, with the changes made since laid over it. */
#ifndef WH_RESIDENT_DELTA_H
#define WH_RESIDENT_DELTA_H

#include "gallery/gallery.h"

/* Prints of one part that were indexed together, after the loading. */
typedef struct wh_addition {
    int64_t part;
    whorl_index *prints;
} wh_addition;

typedef struct wh_index_delta {
    whorl_index *index; /* what was loaded, in order of key, and then what is attached */
    size_t segments_loaded, prints_loaded;
    wh_addition *additions;
    size_t addition_count, prints_added;
    size_t *tombstones; /* the numbers of loaded prints that have been removed or changed */
    size_t tombstone_count;
} wh_index_delta;

/* Takes over an index from whorl_gallery_index. */
wh_index_delta wh_index_delta_of(whorl_index *index);
void wh_index_delta_release(wh_index_delta *delta);

/* In a transaction: makes one part agree with the database, and detaches all additions. It may be
 * repeated after a failure. */
whorl_status wh_index_delta_update(wh_index_delta *delta, whorl_gallery *gallery, int64_t part,
                                   int threads, whorl_error *error);

/* Puts the additions at the end of the index. */
whorl_status wh_index_delta_attach(wh_index_delta *delta, whorl_error *error);

/* Keeps in memory the prints of one moment, whatever is removed or loaded later. */
typedef struct wh_pin {
    whorl_index **indexes;
    size_t count;
} wh_pin;

whorl_status wh_index_delta_pin(const wh_index_delta *delta, wh_pin *pin, whorl_error *error);
void wh_pin_release(wh_pin *pin); /* on any thread */

static inline size_t wh_index_delta_changes(const wh_index_delta *delta)
{
    return delta->prints_added + delta->tombstone_count;
}

#endif
