#include "server/routes/cache.h"

#include <stdlib.h>

#include "base/chars.h"
#include "common/failure.h"
#include "os/clock.h"

enum {
    IDLE_SECONDS = 30 * 60,
    LEAST_BYTES = 1 << 20, /* an entry counts for this much, which keeps the list short */
};

typedef struct cache_entry {
    cached item; /* first, so that either pointer gives the other */
    char *key;
    bool ready;
    size_t users, bytes;
    double last_used;
    struct cache_entry *next;
} entry;

static void drop(cache *items, entry *gone)
{
    entry **link = &items->first;
    while (*link && *link != gone)
        link = &(*link)->next;
    *link = gone->next;
    whorl_picture_free(gone->item.picture);
    whorl_bytes_free(&gone->item.file);
    free(gone->item.file_name);
    free(gone->key);
    free(gone);
}

/* A picture can be made again, and a file cannot; but files must leave room for pictures. */
static void make_room(cache *items)
{
    for (;;) {
        size_t bytes[2] = {0};
        entry *oldest[2] = {0};
        for (entry *each = items->first; each; each = each->next) {
            const bool is_file = each->ready && each->item.file.data;
            bytes[is_file] += each->bytes;
            if (!each->users && (!oldest[is_file] || each->last_used < oldest[is_file]->last_used))
                oldest[is_file] = each;
        }
        entry *chosen = oldest[bytes[true] > items->most_bytes / 2];
        if (bytes[false] + bytes[true] <= items->most_bytes || !chosen)
            return;
        drop(items, chosen);
    }
}

static entry *take(cache *items, const char *key)
{
    for (;;) {
        entry *found = items->first;
        while (found && strcmp(found->key, key) != 0)
            found = found->next;
        if (!found)
            return NULL;
        if (found->ready) {
            found->users++;
            return found;
        }
        wh_condition_wait(&items->changed, &items->lock);
    }
}

cached *cache_find(cache *items, const char *key)
{
    wh_mutex_lock(&items->lock);
    entry *found = take(items, key);
    wh_mutex_unlock(&items->lock);
    return (cached *)found;
}

static entry *reserve(cache *items, const char *key)
{
    entry *added = malloc(sizeof *added);
    char *copy = wh_string_copy(key);
    if (!added || !copy) {
        free(added);
        free(copy);
        return NULL;
    }
    *added = (entry){.key = copy, .users = 1, .next = items->first};
    return items->first = added;
}

static whorl_status fill(cache *items, entry *added, cache_maker *make, void *user,
                         whorl_error *error)
{
    const whorl_status status = make(user, &added->item, error);
    const whorl_picture *picture = added->item.picture;
    wh_mutex_lock(&items->lock);
    added->bytes =
        LEAST_BYTES + added->item.file.size + (picture ? whorl_picture_describe(picture).bytes : 0);
    added->ready = true;
    if (status != WHORL_OK)
        drop(items, added);
    make_room(items);
    wh_condition_wake_all(&items->changed);
    wh_mutex_unlock(&items->lock);
    return status;
}

whorl_status cache_obtain(cache *items, const char *key, cache_maker *make, void *user,
                          cached **item, whorl_error *error)
{
    *item = NULL;
    wh_mutex_lock(&items->lock);
    entry *found = take(items, key), *added = found ? NULL : reserve(items, key);
    wh_mutex_unlock(&items->lock);
    if (!found)
        TRY(added ? fill(items, added, make, user, error) : fail_memory(error));
    *item = (cached *)(found ? found : added);
    return WHORL_OK;
}

void cache_release(cache *items, cached *item)
{
    entry *used = (entry *)item;
    if (!used)
        return;
    wh_mutex_lock(&items->lock);
    used->users--;
    used->last_used = wh_steady_seconds();
    wh_mutex_unlock(&items->lock);
}

static void drop_idle(cache *items, double seconds, bool files)
{
    wh_mutex_lock(&items->lock);
    const double since = wh_steady_seconds() - seconds;
    for (entry *each = items->first, *next; each; each = next) {
        next = each->next;
        if (!each->users && each->last_used <= since && (files || !each->item.file.data))
            drop(items, each);
    }
    wh_mutex_unlock(&items->lock);
}

void cache_expire(cache *items)
{
    drop_idle(items, IDLE_SECONDS, true);
}

void cache_clear(cache *items, bool files)
{
    drop_idle(items, 0, files);
}
