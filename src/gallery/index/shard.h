/* The prints that one rank holds: person n belongs to rank n % size, as rows.c selects them. Each
 * shard's index has a folder of its own. */
#ifndef WH_GALLERY_INDEX_SHARD_H
#define WH_GALLERY_INDEX_SHARD_H

#include "base/collective.h"
#include "gallery/gallery.h"

typedef struct wh_shard {
    int rank, size;
} wh_shard;

/* A NULL cluster holds everyone. */
wh_shard wh_shard_of(const whorl_cluster *cluster);

wh_path wh_shard_path(const whorl_gallery *gallery, wh_shard shard);

/* Whether the path, which is below the gallery's folder, starts with the name of a shard's. */
bool wh_shard_parse(const char *path, wh_shard *shard);

#endif
