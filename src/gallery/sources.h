/* Source files, kept byte for byte under their SHA-256. */
#ifndef WH_GALLERY_SOURCES_H
#define WH_GALLERY_SOURCES_H

#include "gallery/gallery.h"

enum {
    WH_PAGE_SOURCES = 128,
};

#define WH_MAX_SOURCE_SIZE ((size_t)WHORL_MAX_FILE_MB << 20)

wh_path wh_source_path(const whorl_gallery *gallery, const wh_digest *digest);

/* In a transaction. */
bool wh_source_is_kept(wh_database *database, const wh_digest *digest);

/* Some of the kept files, in the order of their digests. It starts zeroed and ends empty. */
typedef struct wh_source_page {
    wh_digest digests[WH_PAGE_SOURCES];
    size_t count;
} wh_source_page;

/* In a transaction. */
void wh_source_page_next(wh_database *database, wh_source_page *page);
whorl_status wh_source_page_progress(const wh_source_page *page, const whorl_progress *progress,
                                     whorl_error *error);

/* Storing and erasing need a write transaction, whose lock keeps them apart. */
whorl_status wh_source_store(const whorl_gallery *gallery, const wh_digest *digest,
                             const whorl_record_source *source, whorl_error *error);
whorl_status wh_source_erase(const whorl_gallery *gallery, const wh_digest *digest,
                             whorl_error *error);

/* WHORL_ERR_DAMAGED if the file is no longer what was enrolled. */
whorl_status wh_source_load(const whorl_gallery *gallery, const wh_digest *digest,
                            whorl_bytes *bytes, whorl_error *error);

/* Where a print came from. It points into itself, so it cannot be moved. */
typedef struct wh_provenance {
    wh_digest digest;
    whorl_read_options read;
    char format[WHORL_MAX_NAME + 1];
    whorl_source_place place;
} wh_provenance;

/* Finding needs a transaction. Reading needs none, and is safe on any thread. */
whorl_status wh_provenance_find(const whorl_gallery *gallery, int64_t print, wh_provenance *source,
                                whorl_error *error);
whorl_status wh_provenance_read(const whorl_gallery *gallery, const wh_provenance *source,
                                whorl_input **input, whorl_error *error);

#endif
