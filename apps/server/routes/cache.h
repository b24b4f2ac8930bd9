/* Uploaded files and decoded pictures, kept in memory while they are in use. Any thread may call
 * these. */
#ifndef SERVER_CACHE_H
#define SERVER_CACHE_H

#include "os/thread.h"
#include "whorl/whorl.h"

/* The cache frees what it holds. */
typedef struct cached {
    whorl_picture *picture;
    whorl_box finger; /* of a slap; or zeros */
    whorl_bytes file;
    char *file_name;
} cached;

typedef struct cache {
    wh_mutex lock;
    wh_condition changed;
    size_t most_bytes; /* past it, what has been idle longest goes, and pictures before files */
    struct cache_entry *first;
} cache;

/* The item, until cache_release; or NULL. If another thread is making it, this waits for that. */
cached *cache_find(cache *items, const char *key);

/* The same, but an item that is absent is made by `make`, once for all who ask meanwhile. */
typedef whorl_status cache_maker(void *user, cached *item, whorl_error *error);
whorl_status cache_obtain(cache *items, const char *key, cache_maker *make, void *user,
                          cached **item, whorl_error *error);

/* `item` may be NULL. */
void cache_release(cache *items, cached *item);

/* Frees what has been idle for half an hour. */
void cache_expire(cache *items);

/* Frees the pictures that are not in use, and with `files` those too. */
void cache_clear(cache *items, bool files);

#endif
