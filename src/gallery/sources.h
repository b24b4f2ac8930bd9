/* Source files, kept byte for byte under their SHA-256. */
#ifndef WH_GALLERY_SOURCES_H
#define WH_GALLERY_SOURCES_H

#include <string.h>

#include "gallery/gallery.h"

enum {
    WH_DIGEST_SIZE = 32
};

#define WH_MAX_SOURCE_SIZE ((size_t)WHORL_MAX_FILE_MB << 20)

typedef struct wh_digest {
    uint8_t bytes[WH_DIGEST_SIZE];
} wh_digest;

whorl_status wh_digest_of(const void *data, size_t size, wh_digest *digest, whorl_error *error);

/* For qsort and bsearch. */
static inline int wh_digest_order(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(wh_digest));
}

static inline wh_value wh_digest_value(const wh_digest *digest)
{
    return wh_blob(digest->bytes, WH_DIGEST_SIZE);
}

/* Storing and erasing need a write transaction, whose lock keeps them apart. */
whorl_status wh_source_store(const whorl_gallery *gallery, const wh_digest *digest,
                             const whorl_record_source *source, whorl_error *error);
whorl_status wh_source_erase(const whorl_gallery *gallery, const wh_digest *digest,
                             whorl_error *error);

/* WHORL_ERR_DAMAGED if the file is no longer what was enrolled. */
whorl_status wh_source_load(const whorl_gallery *gallery, const wh_digest *digest,
                            whorl_bytes *bytes, whorl_error *error);

#endif
