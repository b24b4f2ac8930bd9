#include "formats/zip.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

#include "base/error.h"
#include "whorl/files.h"

enum {
    MAX_EXPANSION = 100,
    MOST_HEADER_BYTES = 256, /* that a member needs besides its name and content */
};

static const size_t MAX_BYTES = (size_t)WHORL_MAX_FILE_MB << 20;

static bool begin(wh_zip_writer *zip)
{
    zip->buffer = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip->archive = zip->buffer ? zip_open_from_source(zip->buffer, ZIP_TRUNCATE, NULL) : NULL;
    if (zip->archive)
        zip_source_keep(zip->buffer);
    return zip->archive != NULL;
}

/* libzip reads the content only on closing. -1 without memory. */
static zip_int64_t add_copy(wh_zip_writer *zip, const char *name, wh_span content)
{
    void *copy = wh_arena_take(&zip->contents, content.size + 1);
    if (!copy)
        return -1;
    memcpy(copy, content.data, content.size);
    zip_source_t *source = zip_source_buffer(zip->archive, copy, content.size, 0);
    const zip_int64_t index =
        source ? zip_file_add(zip->archive, name, source, ZIP_FL_ENC_UTF_8) : -1;
    if (index < 0)
        zip_source_free(source);
    return index;
}

whorl_status wh_zip_add(wh_zip_writer *zip, const char *name, wh_span content, whorl_error *error)
{
    zip->size += content.size + 2 * strlen(name) + MOST_HEADER_BYTES;
    if (zip->size > MAX_BYTES)
        return wh_fail(error, WHORL_ERR_LIMIT, "an archive holds at most %d MB", WHORL_MAX_FILE_MB);
    const zip_int64_t index = zip->archive || begin(zip) ? add_copy(zip, name, content) : -1;
    /* With libzip's own attributes, unzip would make files that anyone can write to. */
    if (index < 0 ||
        zip_set_file_compression(zip->archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) != 0 ||
        zip_file_set_external_attributes(zip->archive, (zip_uint64_t)index, 0, ZIP_OPSYS_DOS, 0) !=
            0)
        return wh_fail_memory(error);
    return WHORL_OK;
}

static bool copy_out(zip_source_t *buffer, whorl_bytes *bytes)
{
    zip_stat_t facts;
    if (zip_source_stat(buffer, &facts) != 0 || zip_source_open(buffer) != 0)
        return false;
    *bytes = (whorl_bytes){malloc(facts.size + 1), facts.size};
    const bool copied =
        bytes->data && zip_source_read(buffer, bytes->data, bytes->size) == (zip_int64_t)facts.size;
    zip_source_close(buffer);
    return copied;
}

whorl_status wh_zip_finish(wh_zip_writer *zip, whorl_status status, whorl_bytes *archive,
                           whorl_error *error)
{
    *archive = (whorl_bytes){0};
    const bool closed = status == WHORL_OK && zip_close(zip->archive) == 0;
    if (!closed)
        zip_discard(zip->archive);
    wh_arena_clear(&zip->contents);
    if (status == WHORL_OK && !(closed && copy_out(zip->buffer, archive))) {
        whorl_bytes_free(archive);
        status = wh_fail_memory(error);
    }
    zip_source_free(zip->buffer);
    *zip = (wh_zip_writer){0};
    return status;
}

whorl_status wh_zip_open(const whorl_bytes *archive, wh_zip_reader *zip, whorl_error *error)
{
    *zip = (wh_zip_reader){.allowance = archive->size < MAX_BYTES / MAX_EXPANSION
                                            ? archive->size * MAX_EXPANSION
                                            : MAX_BYTES};
    if (archive->size < 2 || memcmp(archive->data, "PK", 2) != 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "not a ZIP archive");
    zip_source_t *source = zip_source_buffer_create(archive->data, archive->size, 0, NULL);
    if (!source)
        return wh_fail_memory(error);
    zip->archive = zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (zip->archive)
        return WHORL_OK;
    zip_source_free(source);
    return wh_fail(error, WHORL_ERR_DAMAGED, "the archive is cut short or damaged");
}

void wh_zip_close(wh_zip_reader *zip)
{
    zip_discard(zip->archive);
    zip->archive = NULL;
}

/* libzip tests the checksum when it is asked for more than there is. */
static whorl_status unpack(zip_t *archive, const zip_stat_t *member, uint8_t *content,
                           whorl_error *error)
{
    zip_file_t *file = zip_fopen_index(archive, member->index, 0);
    if (!file)
        return wh_fail(error, WHORL_ERR_FORMAT, "%s cannot be unpacked: %s", member->name,
                       zip_strerror(archive));
    const bool whole = zip_fread(file, content, member->size) == (zip_int64_t)member->size &&
                       zip_fread(file, &(uint8_t){0}, 1) == 0;
    zip_fclose(file);
    return whole ? WHORL_OK
                 : wh_fail(error, WHORL_ERR_DAMAGED, "%s is damaged in the archive", member->name);
}

whorl_status wh_zip_read(wh_zip_reader *zip, const char *name, whorl_bytes *content,
                         whorl_error *error)
{
    *content = (whorl_bytes){0};
    zip_stat_t member;
    if (zip_stat(zip->archive, name, 0, &member) != 0)
        return wh_fail(error, WHORL_ERR_DAMAGED, "the archive has no %s", name);
    if (member.size > zip->allowance)
        return wh_fail(error, WHORL_ERR_LIMIT,
                       "the archive unpacks to more than %d MB, or to %d times its size",
                       WHORL_MAX_FILE_MB, MAX_EXPANSION);
    zip->allowance -= member.size;
    *content = (whorl_bytes){malloc(member.size + 1), member.size};
    const whorl_status status =
        content->data ? unpack(zip->archive, &member, content->data, error) : wh_fail_memory(error);
    if (status != WHORL_OK)
        whorl_bytes_free(content);
    return status;
}
