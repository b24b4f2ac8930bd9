#include "os/windows/system.h"

#include <bcrypt.h>
#include <fcntl.h>
#include <io.h>

#include "base/numeric.h"

enum {
    UNIQUE_LETTERS = 6,
    UNIQUE_TRIES = 100,
    WRITE_CHUNK = 16 << 20, /* shares on a network refuse much larger ones */
};

DWORD wh_standard_stream(const char *path)
{
    if (strcmp(path, "/dev/stdin") == 0)
        return STD_INPUT_HANDLE;
    return strcmp(path, "/dev/stdout") == 0 ? STD_OUTPUT_HANDLE : 0;
}

static HANDLE duplicate(HANDLE file)
{
    HANDLE self = GetCurrentProcess(), copy;
    if (!file || file == INVALID_HANDLE_VALUE)
        return wh_failed(EBADF), NULL;
    return wh_succeeded(DuplicateHandle(self, file, self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
               ? copy
               : NULL;
}

static HANDLE open_path(const char *path, wh_opening how)
{
    wh_wide_path wide;
    wh_private_access access;
    if (!wh_widen_path(path, &wide) || (how.creation && !wh_private_access_init(&access, false)))
        return NULL;
    HANDLE file = CreateFileW(wide.text, how.access, WH_SHARE_ALL & ~how.denied,
                              how.creation ? &access.attributes : NULL,
                              how.creation ? how.creation : OPEN_EXISTING, how.flags, NULL);
    if (wh_succeeded(file != INVALID_HANDLE_VALUE))
        return file;
    if (errno == EACCES && !(how.flags & FILE_FLAG_BACKUP_SEMANTICS)) {
        const DWORD attributes = GetFileAttributesW(wide.text);
        if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY)
            errno = EISDIR;
    }
    return NULL;
}

HANDLE wh_open(const char *path, wh_opening how)
{
    const DWORD stream = wh_standard_stream(path);
    HANDLE file = stream ? duplicate(GetStdHandle(stream)) : open_path(path, how);
    if (!file && !how.creation && errno == WH_ERRNO_BAD_NAME)
        errno = ENOENT;
    /* Windows says that the folder is missing, even if a file has its name. */
    char folder[WH_PATH_SIZE];
    if (!file && how.creation && errno == ENOENT)
        errno = wh_is_regular_file(wh_folder_of(path, folder)) ? ENOTDIR : ENOENT;
    return file;
}

void wh_close(HANDLE file)
{
    if (file)
        CloseHandle(file);
}

FILE *wh_stream_on(HANDLE file, const char *mode)
{
    if (!file)
        return NULL;
    const int descriptor = _open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, mode);
    if (descriptor < 0)
        wh_close(file);
    else if (!stream)
        _close(descriptor);
    return stream;
}

bool wh_choose_letters(char *path)
{
    static const char LETTERS[32] = "abcdefghijklmnopqrstuvwxyz234567";
    uint8_t bytes[UNIQUE_LETTERS];
    if (BCryptGenRandom(NULL, bytes, sizeof bytes, BCRYPT_USE_SYSTEM_PREFERRED_RNG) != 0)
        return wh_failed(EIO);
    for (size_t i = 0, start = strlen(path) - sizeof bytes; i < sizeof bytes; i++)
        path[start + i] = LETTERS[bytes[i] % sizeof LETTERS];
    return true;
}

HANDLE wh_open_unique(char *path, wh_opening how)
{
    how.creation = CREATE_NEW;
    for (int attempt = 0; attempt < UNIQUE_TRIES && wh_choose_letters(path); attempt++) {
        HANDLE file = wh_open(path, how);
        if (file || errno != EEXIST)
            return file;
    }
    return NULL;
}

HANDLE wh_open_nameless(void)
{
    char folder[WH_PATH_SIZE], path[2 * WH_PATH_SIZE];
    snprintf(path, sizeof path, "%s/whorl-XXXXXX", wh_temporary_folder(folder));
    return wh_open_unique(
        path, (wh_opening){GENERIC_READ | GENERIC_WRITE,
                           .flags = FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE});
}

bool wh_write_all(HANDLE file, const wh_span *parts, size_t part_count)
{
    for (size_t i = 0; i < part_count; i++) {
        const uint8_t *data = parts[i].data;
        DWORD count;
        for (size_t done = 0; done < parts[i].size; done += count)
            if (!wh_succeeded(WriteFile(file, data + done,
                                        (DWORD)wh_min_size(parts[i].size - done, WRITE_CHUNK),
                                        &count, NULL)))
                return false;
    }
    return true;
}
