/* A batch of prints as one immutable block of bytes, the same in memory and in a file. */
#ifndef WH_INDEX_SEGMENT_H
#define WH_INDEX_SEGMENT_H

#include "index/sketch.h"
#include "os/file.h"
#include "whorl/index.h"

/* Its id, its collection and its encoded template lie in that order in the segment's details. */
typedef struct wh_segment_entry {
    int64_t key;
    uint64_t details;
    uint32_t template_size;
    uint16_t id_size;          /* with its terminator */
    uint8_t collection_length; /* without */
    uint8_t position;
} wh_segment_entry;

typedef struct wh_segment {
    wh_span block;
    wh_sketches sketches;
    size_t coded_count; /* the prints that have codes */
    const wh_segment_entry *entries;
    const char *details;
} wh_segment;

/* The caller frees the block. */
whorl_status wh_segment_build(const whorl_index_entry *entries, size_t count, int threads,
                              wh_segment *segment, whorl_error *error);

/* Finds the segment that `bytes` start with. False if any byte of it is damaged. */
bool wh_segment_open(wh_span bytes, wh_segment *segment);

/* One print of a segment; it borrows from the block. */
typedef struct wh_indexed_print {
    const char *id, *collection;
    int position;
    int64_t key;
    wh_span encoded;
} wh_indexed_print;

/* False if the print's names are damaged. */
bool wh_segment_print(const wh_segment *segment, size_t number, wh_indexed_print *print);

#endif
