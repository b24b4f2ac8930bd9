#include "gallery/sources.h"

#include <stdio.h>
#include <string.h>

#include "os/durable.h"
#include "os/file.h"
#include "os/wipe.h"

#define SOURCES_FOLDER "sources"

/* Files are spread over 256 folders by their first byte. */
static wh_path folder_of(const whorl_gallery *gallery, const wh_digest *digest)
{
    char name[sizeof SOURCES_FOLDER "/ff"];
    snprintf(name, sizeof name, SOURCES_FOLDER "/%02x", digest->bytes[0]);
    return wh_gallery_path(gallery, name);
}

wh_path wh_source_path(const whorl_gallery *gallery, const wh_digest *digest)
{
    wh_path path = folder_of(gallery, digest);
    const size_t length = strlen(path.text);
    snprintf(path.text + length, sizeof path.text - length, "/%s", wh_digest_hex(digest).hex);
    return path;
}

bool wh_source_is_kept(wh_database *database, const wh_digest *digest)
{
    return wh_ask(database, "SELECT 1 FROM kept_sources WHERE sha256 = ?", wh_digest_value(digest));
}

void wh_source_page_next(wh_database *database, wh_source_page *page)
{
    const wh_digest after = page->digests[page->count ? page->count - 1 : 0];
    sqlite3_stmt *rows =
        wh_query(database, "SELECT sha256 FROM kept_sources WHERE sha256 > ? ORDER BY sha256",
                 wh_blob(after.bytes, page->count ? sizeof after : 0));
    page->count = 0;
    for (wh_digest last = after; page->count < WH_PAGE_SOURCES && wh_next_row(database, rows);) {
        const wh_digest next = wh_column_digest(rows, 0);
        if (wh_digest_order(&next, &last) > 0)
            last = page->digests[page->count++] = next;
    }
    sqlite3_reset(rows);
}

/* Digests are spread evenly, so their first byte tells how far the pages have come. */
whorl_status wh_source_page_progress(const wh_source_page *page, const whorl_progress *progress,
                                     whorl_error *error)
{
    return wh_progress(progress, page->count ? page->digests[page->count - 1].bytes[0] : UINT8_MAX,
                       UINT8_MAX, error);
}

/* Its name is not trusted, so that enrolling a file again mends a damaged copy. */
static bool has_content(const char *path, const whorl_record_source *source)
{
    whorl_bytes stored;
    const bool same = wh_file_read(path, source->size, &stored, NULL) == WHORL_OK &&
                      stored.size == source->size &&
                      (stored.size == 0 || memcmp(stored.data, source->data, stored.size) == 0);
    whorl_bytes_free(&stored);
    return same;
}

whorl_status wh_source_store(const whorl_gallery *gallery, const wh_digest *digest,
                             const whorl_record_source *source, whorl_error *error)
{
    const wh_path path = wh_source_path(gallery, digest);
    if (has_content(path.text, source))
        return WHORL_OK;
    WH_TRY(wh_folder_create_private(wh_gallery_path(gallery, SOURCES_FOLDER).text, error));
    WH_TRY(wh_folder_create_private(folder_of(gallery, digest).text, error));
    const wh_span content = {source->data, source->size};
    return wh_file_write(path.text, &content, 1, WH_FILE_EVIDENCE, error);
}

whorl_status wh_source_erase(const whorl_gallery *gallery, const wh_digest *digest,
                             whorl_error *error)
{
    const wh_path path = wh_source_path(gallery, digest);
    const int file = wh_wipe_prepare(path.text, false);
    const whorl_status status =
        wh_folder_erase(folder_of(gallery, digest).text, wh_digest_hex(digest).hex, error);
    wh_wipe_finish(file, path.text);
    return status;
}

static whorl_status check_content(const whorl_bytes *bytes, const wh_digest *expected,
                                  const char *path, whorl_error *error)
{
    wh_digest actual;
    WH_TRY(wh_digest_of(bytes->data, bytes->size, &actual, error));
    if (memcmp(&actual, expected, sizeof actual) != 0)
        return wh_fail(error, WHORL_ERR_DAMAGED, "%s: changed since it was enrolled", path);
    return WHORL_OK;
}

whorl_status wh_source_load(const whorl_gallery *gallery, const wh_digest *digest,
                            whorl_bytes *bytes, whorl_error *error)
{
    const wh_path path = wh_source_path(gallery, digest);
    WH_TRY(wh_file_read(path.text, WH_MAX_SOURCE_SIZE, bytes, error));
    const whorl_status status = check_content(bytes, digest, path.text, error);
    if (status != WHORL_OK)
        whorl_bytes_free(bytes);
    return status;
}
