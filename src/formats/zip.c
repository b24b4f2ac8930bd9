#define ZLIB_CONST
#include "formats/zip.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "whorl/files.h"

/* From PKWARE's APPNOTE. */
enum {
    MEMBER_MARK = 0x04034b50,
    ENTRY_MARK = 0x02014b50,
    END_MARK = 0x06054b50,
    VERSION = 20,
    UTF8_NAMES = 1 << 11,
    STORED = 0,
    DEFLATED = 8,
    FIRST_DAY = 0x21, /* of 1980, which stands for no date */
    MEMBER_NAME_SIZE_AT = 26,
    ENTRY_METHOD_AT = 10,
    ENTRY_CRC_AT = 16,
    ENTRY_OFFSET_AT = 42,
    ENTRY_SIZE = 46,
    END_DIRECTORY_AT = 16,
    END_SIZE = 22,
    MAX_RATIO = 1032, /* that deflating can reach */
};

static const size_t MAX_BYTES = (size_t)WHORL_MAX_FILE_MB << 20;

static uint32_t crc_of(const void *data, size_t size)
{
    return (uint32_t)crc32(0, data, (uInt)size);
}

/* What a member's header and its entry in the directory have in common. */
static void write_facts(wh_writer *out, const char *name, uint32_t crc, size_t size)
{
    static const uint16_t FIXED[] = {VERSION, UTF8_NAMES, STORED, 0, FIRST_DAY};
    for (size_t i = 0; i < sizeof FIXED / sizeof *FIXED; i++)
        wh_write_le(out, FIXED[i], 2);
    wh_write_le(out, crc, 4);
    wh_write_le(out, (uint32_t)size, 4);
    wh_write_le(out, (uint32_t)size, 4);
    wh_write_le(out, (uint32_t)strlen(name), 2);
    wh_write_le(out, 0, 2);
}

whorl_status wh_zip_add(wh_zip_writer *zip, const char *name, wh_span content, whorl_error *error)
{
    const size_t offset = zip->members.size, headers = 2 * (ENTRY_SIZE + strlen(name)) + END_SIZE;
    if (offset + zip->directory.size + headers + content.size > MAX_BYTES ||
        zip->count == UINT16_MAX)
        return wh_fail(error, WHORL_ERR_LIMIT, "an archive holds at most %d MB, in %d files",
                       WHORL_MAX_FILE_MB, UINT16_MAX);
    const uint32_t crc = crc_of(content.data, content.size);
    wh_write_le(&zip->members, MEMBER_MARK, 4);
    write_facts(&zip->members, name, crc, content.size);
    wh_write_text(&zip->members, "%s", name);
    wh_write_bytes(&zip->members, content.data, content.size);

    static const uint8_t NO_COMMENT_OR_ATTRIBUTES[10];
    wh_write_le(&zip->directory, ENTRY_MARK, 4);
    wh_write_le(&zip->directory, VERSION, 2);
    write_facts(&zip->directory, name, crc, content.size);
    wh_write_bytes(&zip->directory, NO_COMMENT_OR_ATTRIBUTES, sizeof NO_COMMENT_OR_ATTRIBUTES);
    wh_write_le(&zip->directory, (uint32_t)offset, 4);
    wh_write_text(&zip->directory, "%s", name);
    zip->count++;
    return WHORL_OK;
}

whorl_status wh_zip_finish(wh_zip_writer *zip, whorl_status status, whorl_bytes *archive,
                           whorl_error *error)
{
    wh_writer *out = &zip->members;
    const size_t offset = out->size;
    *archive = (whorl_bytes){0};
    wh_write_bytes(out, zip->directory.data, zip->directory.size);
    wh_write_le(out, END_MARK, 4);
    wh_write_le(out, 0, 4);
    wh_write_le(out, zip->count, 2);
    wh_write_le(out, zip->count, 2);
    wh_write_le(out, (uint32_t)zip->directory.size, 4);
    wh_write_le(out, (uint32_t)offset, 4);
    wh_write_le(out, 0, 2);
    out->failed |= zip->directory.failed;
    if (status == WHORL_OK)
        status = wh_writer_finish(out, archive, error);
    wh_writer_discard(out);
    wh_writer_discard(&zip->directory);
    return status;
}

/* 0 beyond the end. */
static size_t number_at(const whorl_bytes *archive, size_t place, size_t width)
{
    wh_reader in = wh_reader_on(archive->data, archive->size);
    wh_reader_seek(&in, place);
    return wh_read_le(&in, width);
}

static bool inflate_into(const uint8_t *packed, size_t size, whorl_bytes *content)
{
    z_stream stream = {.next_in = packed,
                       .avail_in = (uInt)size,
                       .next_out = content->data,
                       .avail_out = (uInt)content->size};
    const bool whole = inflateInit2(&stream, -MAX_WBITS) == Z_OK &&
                       inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
    inflateEnd(&stream);
    return whole;
}

static whorl_status read_member(const whorl_bytes *archive, size_t entry, const char *name,
                                whorl_bytes *content, whorl_error *error)
{
    const size_t method = number_at(archive, entry + ENTRY_METHOD_AT, 2);
    const size_t packed = number_at(archive, entry + ENTRY_CRC_AT + 4, 4);
    const size_t size = number_at(archive, entry + ENTRY_CRC_AT + 8, 4);
    const size_t names = number_at(archive, entry + ENTRY_OFFSET_AT, 4) + MEMBER_NAME_SIZE_AT;
    const size_t start =
        names + 4 + number_at(archive, names, 2) + number_at(archive, names + 2, 2);
    const bool fits =
        start <= archive->size && packed <= archive->size - start && size <= MAX_BYTES &&
        (method == STORED ? size == packed : method == DEFLATED && size / MAX_RATIO <= packed);
    if (fits) {
        *content = (whorl_bytes){calloc(size + 1, 1), size};
        if (!content->data)
            return wh_fail_memory(error);
        if (method == STORED)
            memcpy(content->data, archive->data + start, size);
        if ((method == STORED || inflate_into(archive->data + start, packed, content)) &&
            crc_of(content->data, size) == number_at(archive, entry + ENTRY_CRC_AT, 4))
            return WHORL_OK;
    }
    whorl_bytes_free(content);
    return wh_fail(error, WHORL_ERR_DAMAGED, "%s is damaged in the archive", name);
}

whorl_status wh_zip_read(const whorl_bytes *archive, const char *name, whorl_bytes *content,
                         whorl_error *error)
{
    *content = (whorl_bytes){0};
    if (number_at(archive, 0, 4) != MEMBER_MARK || archive->size < END_SIZE)
        return wh_fail(error, WHORL_ERR_FORMAT, "not a ZIP archive");
    size_t end = archive->size - END_SIZE;
    while (end > 0 && archive->size - end <= END_SIZE + UINT16_MAX &&
           number_at(archive, end, 4) != END_MARK)
        end--;
    if (number_at(archive, end, 4) != END_MARK)
        return wh_fail(error, WHORL_ERR_DAMAGED, "the archive is cut short");
    for (size_t entry = number_at(archive, end + END_DIRECTORY_AT, 4);
         number_at(archive, entry, 4) == ENTRY_MARK;) {
        const size_t lengths = entry + ENTRY_CRC_AT + 12, length = number_at(archive, lengths, 2);
        if (length == strlen(name) && entry + ENTRY_SIZE + length <= archive->size &&
            memcmp(archive->data + entry + ENTRY_SIZE, name, length) == 0)
            return read_member(archive, entry, name, content, error);
        entry += ENTRY_SIZE + length + number_at(archive, lengths + 2, 2) +
                 number_at(archive, lengths + 4, 2);
    }
    return wh_fail(error, WHORL_ERR_DAMAGED, "the archive has no %s", name);
}
