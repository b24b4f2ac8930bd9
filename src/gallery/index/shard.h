/* The part of a gallery's index that one member of a cluster holds: the people whose numbers leave
 * its own as the remainder. Each share has a folder of its own. */
#ifndef WH_GALLERY_INDEX_SHARD_H
#define WH_GALLERY_INDEX_SHARD_H

#include "base/cluster.h"
#include "gallery/gallery.h"

typedef struct wh_share {
    int member, size;
} wh_share;

/* A NULL cluster holds everyone. */
wh_share wh_share_of(const whorl_cluster *cluster);

wh_path wh_share_path(const whorl_gallery *gallery, wh_share share);

/* Whether the path, which is below the gallery's folder, starts with the name of a share's. */
bool wh_share_parse(const char *path, wh_share *share);

#endif
