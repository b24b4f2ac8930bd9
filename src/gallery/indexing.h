/* Copying stored prints into an index. */
#ifndef WH_GALLERY_INDEXING_H
#define WH_GALLERY_INDEXING_H

#include "gallery/share.h"

/* Adds the share's prints numbered above `after` and up to `last`. The gallery is locked only while
 * a batch is read, so the caller must check afterwards that none was removed meanwhile. */
whorl_status wh_index_prints(whorl_gallery *gallery, const whorl_cluster *cluster,
                             whorl_index *index, int64_t after, int64_t last, int threads,
                             const whorl_progress *progress, whorl_error *error);

#endif
