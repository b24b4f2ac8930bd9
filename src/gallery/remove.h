/* What a removal takes. */
#ifndef WH_GALLERY_REMOVE_H
#define WH_GALLERY_REMOVE_H

#include "gallery/gallery.h"

/* In a transaction. It deletes nothing. */
whorl_status wh_count_removal(const whorl_gallery *gallery, const char *id, int64_t record,
                              int64_t *person, whorl_removal *removal, whorl_error *error);

#endif
