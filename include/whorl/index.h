/* Templates laid out for searching. No gallery is needed to build one. */
#ifndef WHORL_INDEX_H
#define WHORL_INDEX_H

#include "whorl/common.h"
#include "whorl/template.h"

WHORL_BEGIN

#define WHORL_INDEX_MAX_PRINTS 2000000000

/* It keeps all that a search needs of each print, the template included. */
typedef struct whorl_index whorl_index;

typedef struct whorl_index_entry {
    const char *id;         /* the person */
    const char *collection; /* or NULL */
    int position;           /* ANSI/NIST-ITL finger position; 0 is unknown */
    int64_t key; /* the caller's own number for this print; it comes back in candidates */
    const whorl_template *features;
    WHORL_SPARE;
} whorl_index_entry;

whorl_status whorl_index_create(whorl_index **index, whorl_error *error);
void whorl_index_free(whorl_index *index);

/* Copies the entries in, all or none, using `threads` (0 for every core). Batches of thousands
 * are the fastest. Not while the index is being searched. */
whorl_status whorl_index_add(whorl_index *index, const whorl_index_entry *entries, size_t count,
                             int threads, whorl_error *error);
size_t whorl_index_count(const whorl_index *index);

/* The caller's note of what an index file was made from, to tell later whether it is stale. */
typedef struct whorl_index_stamp {
    uint8_t bytes[64];
} whorl_index_stamp;

/* An index file is a cache: it suits only this build's layout and byte order, and loading any
 * other fails with WHORL_ERR_VERSION. It is replaced atomically, and readable by its owner only.
 * Here and below, `stamp` may be NULL. */
whorl_status whorl_index_save(const whorl_index *index, const whorl_index_stamp *stamp,
                              const char *path, whorl_error *error);

/* Maps the file and checks every byte of it. More entries can then be added in memory. */
whorl_status whorl_index_load(const char *path, whorl_index **index, whorl_index_stamp *stamp,
                              whorl_error *error);

WHORL_END

#endif
