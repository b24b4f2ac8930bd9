/* Copying stored prints into an index. */
#ifndef WH_GALLERY_INDEXING_H
#define WH_GALLERY_INDEXING_H

#include "gallery/share.h"

/* Adds the share's prints numbered above `after` and up to `last`. In a transaction. */
whorl_status wh_index_prints(whorl_gallery *gallery, wh_share share, whorl_index *index,
                             int64_t after, int64_t last, int threads, whorl_error *error);

#endif
