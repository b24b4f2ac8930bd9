/* The inside of an index: segments, whose prints are numbered straight through. */
#ifndef WH_INDEX_INDEX_H
#define WH_INDEX_INDEX_H

#include "index/segment.h"

struct whorl_index {
    wh_segment *segments;
    size_t *starts; /* the number of each segment's first print */
    size_t segment_count, capacity;
    size_t print_count;
    wh_mapping mapping;    /* the file that the index was loaded from, if any */
    whorl_index *absorbed; /* a chain of the indexes that it has taken over */
    size_t borrowed_count; /* the leading segments that lie in either */
    size_t extra_owners;   /* changed atomically */
};

/* It then takes one more whorl_index_free, on any thread, to free it. */
void wh_index_retain(whorl_index *index);

/* Takes over `part`, leaving NULL, and puts its prints after the others. `index` must have nothing
 * but what it has absorbed, and `part` must have absorbed nothing. */
whorl_status wh_index_absorb(whorl_index *index, whorl_index **part, whorl_error *error);

/* Puts a segment of another index after the others, in an index that owns none. False if out of
 * memory. */
bool wh_index_borrow(whorl_index *index, const wh_segment *segment);

/* Keeps the first `count` segments of an index that owns none. */
void wh_index_truncate(whorl_index *index, size_t count);

/* How many prints have codes. */
size_t wh_index_coded_count(const whorl_index *index);

/* The segment that holds a print. */
size_t wh_index_segment_of(const whorl_index *index, size_t number);

whorl_status wh_fail_damaged_index(whorl_error *error);

whorl_status wh_index_print(const whorl_index *index, size_t number, wh_indexed_print *print,
                            whorl_error *error);

#endif
