#include "gallery/sources.h"

#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/durable.h"
#include "base/file.h"

#define SOURCES_FOLDER "sources"

whorl_status wh_digest_of(const void *data, size_t size, wh_digest *digest, whorl_error *error)
{
    return SHA256(data, size, digest->bytes) ? WHORL_OK : wh_fail_memory(error);
}

/* Files are spread over 256 folders by their first byte. */
static wh_path folder_of(const whorl_gallery *gallery, const wh_digest *digest)
{
    char name[sizeof SOURCES_FOLDER "/ff"];
    snprintf(name, sizeof name, SOURCES_FOLDER "/%02x", digest->bytes[0]);
    return wh_gallery_path(gallery, name);
}

static wh_path path_of(const whorl_gallery *gallery, const wh_digest *digest)
{
    wh_path path = folder_of(gallery, digest);
    char *end = path.text + strlen(path.text);
    *end++ = '/';
    for (size_t i = 0; i < WH_DIGEST_SIZE; i++)
        end += snprintf(end, sizeof "ff", "%02x", digest->bytes[i]);
    return path;
}

whorl_status wh_source_store(const whorl_gallery *gallery, const wh_digest *digest,
                             const whorl_record_source *source, whorl_error *error)
{
    const wh_path path = path_of(gallery, digest);
    struct stat existing;
    if (stat(path.text, &existing) == 0 && (uint64_t)existing.st_size == source->size)
        return WHORL_OK;
    WH_TRY(wh_folder_create_private(wh_gallery_path(gallery, SOURCES_FOLDER).text, error));
    WH_TRY(wh_folder_create_private(folder_of(gallery, digest).text, error));
    const wh_span content = {source->data, source->size};
    return wh_file_write(path.text, &content, 1, WH_FILE_EVIDENCE, error);
}

whorl_status wh_source_erase(const whorl_gallery *gallery, const wh_digest *digest,
                             whorl_error *error)
{
    return wh_folder_erase(folder_of(gallery, digest).text,
                           strrchr(path_of(gallery, digest).text, '/') + 1, error);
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
    const wh_path path = path_of(gallery, digest);
    WH_TRY(wh_file_read(path.text, WH_MAX_SOURCE_SIZE, bytes, error));
    const whorl_status status = check_content(bytes, digest, path.text, error);
    if (status != WHORL_OK)
        whorl_bytes_free(bytes);
    return status;
}
