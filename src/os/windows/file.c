#include "os/windows/system.h"

#include <wchar.h>

#include "base/writer.h"
#include "os/output_label.h"

enum {
    READ_CHUNK = 1 << 16,
};

static whorl_status read_all(HANDLE file, const char *path, size_t limit, wh_writer *content,
                             whorl_error *error)
{
    LARGE_INTEGER size;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileSizeEx(file, &size) &&
        (uint64_t)size.QuadPart > limit)
        return wh_fail_too_large(path, limit, error);
    uint8_t chunk[READ_CHUNK];
    while (!content->failed) {
        DWORD count = 0;
        if (!wh_succeeded(ReadFile(file, chunk, sizeof chunk, &count, NULL)) && errno != EPIPE)
            return wh_fail_system(error, path, "read");
        if (count == 0) /* a pipe ends by breaking */
            break;
        if (count > limit - content->size)
            return wh_fail_too_large(path, limit, error);
        wh_write_bytes(content, chunk, count);
    }
    return WHORL_OK;
}

whorl_status wh_file_gather(const char *path, size_t limit, wh_writer *content, whorl_error *error)
{
    HANDLE file = wh_open(path, (wh_opening){GENERIC_READ, .flags = FILE_FLAG_SEQUENTIAL_SCAN});
    if (!file)
        return wh_fail_system(error, path, errno == EISDIR ? "read" : "open");
    const whorl_status status = read_all(file, path, limit, content, error);
    wh_close(file);
    return status;
}

static whorl_status write_in_place(const char *path, const wh_span *parts, size_t part_count,
                                   whorl_error *error)
{
    HANDLE file = wh_open(path, (wh_opening){GENERIC_WRITE, .creation = OPEN_ALWAYS});
    const bool named = file && GetFileType(file) == FILE_TYPE_DISK && !wh_standard_stream(path);
    const bool written = file && wh_write_all(file, parts, part_count) &&
                         (!named || wh_succeeded(SetEndOfFile(file)));
    wh_close(file);
    if (!written)
        return wh_fail_system(error, path, "write");
    if (named)
        wh_label_output(path, path, parts, part_count);
    return WHORL_OK;
}

/* Many plain files are reparse points too, such as those in OneDrive. */
static bool is_link(const char *path)
{
    FILE_ATTRIBUTE_TAG_INFO about;
    HANDLE file = wh_open(path, (wh_opening){FILE_READ_ATTRIBUTES, .flags = WH_THE_NAME_ITSELF});
    const bool link =
        file && GetFileInformationByHandleEx(file, FileAttributeTagInfo, &about, sizeof about) &&
        about.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
        IsReparseTagNameSurrogate(about.ReparseTag);
    wh_close(file);
    return link;
}

static whorl_status write_and_rename(const char *path, const wh_span *parts, size_t part_count,
                                     wh_file_care care, bool replaces, whorl_error *error)
{
    /* While it is open in this way, wh_folder_tidy leaves it alone. */
    const wh_opening how = {GENERIC_WRITE, CREATE_NEW, .denied = FILE_SHARE_WRITE};
    char temporary[WH_PATH_SIZE];
    HANDLE file = wh_name_unfinished(path, temporary) ? wh_open(temporary, how) : NULL;
    if (!file)
        return wh_fail_system(error, path, "write");
    const bool evidence = care == WH_FILE_EVIDENCE;
    bool written = wh_write_all(file, parts, part_count) &&
                   (!evidence || wh_succeeded(FlushFileBuffers(file)));
    if (written && care == WH_FILE_ORDINARY)
        wh_label_output(temporary, path, parts, part_count);
    if (written && replaces)
        wh_access_copy(temporary, path);
    /* The second flush puts the new name on the disk. */
    written = written && wh_replace(temporary, path) &&
              (!evidence || wh_succeeded(FlushFileBuffers(file)));
    const whorl_status status = written ? WHORL_OK : wh_fail_system(error, path, "write");
    wh_close(file);
    if (!written)
        wh_delete(temporary);
    return status;
}

whorl_status wh_file_write(const char *path, const wh_span *parts, size_t part_count,
                           wh_file_care care, whorl_error *error)
{
    wh_wide_path wide;
    if (!wh_widen_path(path, &wide))
        return wh_fail_system(error, path, "write");
    if (care != WH_FILE_ORDINARY)
        return write_and_rename(path, parts, part_count, care, false, error);
    if (wh_standard_stream(path) || wh_is_device_path(&wide))
        return write_in_place(path, parts, part_count, error);
    const DWORD attributes = GetFileAttributesW(wide.text);
    const bool replaces = attributes != INVALID_FILE_ATTRIBUTES;
    if (replaces && attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) {
        errno = attributes & FILE_ATTRIBUTE_DIRECTORY ? EISDIR : EACCES;
        return wh_fail_system(error, path, "write");
    }
    /* A rename would replace a link, not write through it. */
    if (replaces && is_link(path))
        return write_in_place(path, parts, part_count, error);
    return write_and_rename(path, parts, part_count, care, replaces, error);
}

static const void *view_of(HANDLE file)
{
    HANDLE section = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    const void *data = section ? MapViewOfFile(section, FILE_MAP_READ, 0, 0, 0) : NULL;
    wh_succeeded(data != NULL);
    wh_close(section);
    return data;
}

/* The file stays open: a view alone does not keep a deleted file's bytes. */
whorl_status wh_file_map(const char *path, wh_mapping *mapping, whorl_error *error)
{
    *mapping = (wh_mapping){0};
    HANDLE file = wh_open(path, (wh_opening){.access = GENERIC_READ});
    if (!file)
        return wh_fail_system(error, path, "open");
    LARGE_INTEGER size;
    const bool measured = wh_succeeded(GetFileSizeEx(file, &size));
    const void *data = measured && size.QuadPart ? view_of(file) : NULL;
    if (data)
        *mapping = (wh_mapping){data, (size_t)size.QuadPart, file};
    else
        wh_close(file);
    return data || (measured && !size.QuadPart) ? WHORL_OK : wh_fail_system(error, path, "map");
}

void wh_file_unmap(wh_mapping *mapping)
{
    if (mapping->data)
        UnmapViewOfFile(mapping->data);
    wh_close(mapping->file);
    *mapping = (wh_mapping){0};
}

/* The C library has no stream on memory. A temporary file stays in the cache while there is room.
 */
FILE *wh_stream_of(wh_span bytes)
{
    HANDLE file = wh_open_nameless();
    if (file && wh_write_all(file, &bytes, 1) &&
        SetFilePointerEx(file, (LARGE_INTEGER){0}, NULL, FILE_BEGIN))
        return wh_stream_on(file, "rb");
    wh_close(file);
    return NULL;
}

static bool has_streams(const char *path)
{
    DWORD features = 0;
    HANDLE file = wh_open(path, (wh_opening){.access = FILE_READ_ATTRIBUTES});
    if (file)
        GetVolumeInformationByHandleW(file, NULL, 0, NULL, NULL, &features, NULL, 0);
    wh_close(file);
    return features & FILE_NAMED_STREAMS || wh_failed(ENOTSUP);
}

/* An attribute is one of the file's named streams. */
static HANDLE open_attribute(const char *path, const char *name, DWORD access, DWORD creation)
{
    wh_wide_path wide;
    if (!has_streams(path) || !wh_widen_path(path, &wide))
        return NULL;
    const size_t length = wcslen(wide.text);
    wide.text[length] = L':';
    if (!wh_widen(name, wide.text + length + 1, ARRAYSIZE(wide.text) - length - 1))
        return NULL;
    HANDLE stream = CreateFileW(wide.text, access, WH_SHARE_ALL, NULL, creation, 0, NULL);
    return wh_succeeded(stream != INVALID_HANDLE_VALUE) ? stream : NULL;
}

bool wh_attribute_set(const char *path, const char *name, wh_span value)
{
    HANDLE stream = open_attribute(path, name, GENERIC_WRITE, CREATE_ALWAYS);
    const bool written = stream && wh_write_all(stream, &value, 1);
    wh_close(stream);
    return written;
}

bool wh_attribute_get(const char *path, const char *name, void *value, size_t size)
{
    HANDLE stream = open_attribute(path, name, GENERIC_READ, OPEN_EXISTING);
    const bool read =
        stream && wh_succeeded(ReadFile(stream, value, (DWORD)size, &(DWORD){0}, NULL));
    wh_close(stream);
    return read;
}
