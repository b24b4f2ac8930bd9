/* Which prints of an index are one person's. It is worked out once, so that a search for a person
 * then touches only the people on its short lists. */
#ifndef WH_SEARCH_PEOPLE_H
#define WH_SEARCH_PEOPLE_H

#include "index/index.h"

#define WH_NO_PRINT UINT32_MAX

/* People whose prints have the same positions and collections, and so pass the same filters. */
typedef struct wh_person_kind {
    uint64_t signature;
    uint32_t example; /* one of them */
    uint32_t count;
} wh_person_kind;

/* A person goes by the number of one of their prints. */
typedef struct wh_people {
    uint32_t *person; /* of each print; WH_NO_PRINT for a tombstone */
    uint32_t *next;   /* from that print through all their others, to WH_NO_PRINT */
    wh_person_kind *kinds;
    size_t kind_count;
} wh_people;

whorl_status wh_people_create(const whorl_index *index, const size_t *tombstones,
                              size_t tombstone_count, int threads, wh_people **people,
                              whorl_error *error);
void wh_people_free(wh_people *people);

#endif
