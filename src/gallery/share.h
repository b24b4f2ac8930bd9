/* The part of a gallery's index that one member of a cluster holds: the people whose numbers leave
 * its own as the remainder. A NULL cluster holds everyone. */
#ifndef WH_GALLERY_SHARE_H
#define WH_GALLERY_SHARE_H

#include "base/cluster.h"
#include "gallery/gallery.h"

/* Matches the file of every share. */
#define WH_INDEX_SHARES WH_INDEX_FILE "-*-of-*"

wh_path wh_share_path(const whorl_gallery *gallery, const whorl_cluster *cluster);

#endif
