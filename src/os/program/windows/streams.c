#include "os/windows/system.h"

#include <io.h>
#include <stdlib.h>

#include "os/program/streams.h"

/* CREATE_ALWAYS would refuse a hidden file. */
FILE *wh_open_private(const char *path, bool append)
{
    HANDLE file = wh_open(path, (wh_opening){GENERIC_WRITE, .creation = OPEN_ALWAYS});
    const bool named = file && GetFileType(file) == FILE_TYPE_DISK && !wh_standard_stream(path);
    if (named && !wh_succeeded(append ? SetFilePointerEx(file, (LARGE_INTEGER){0}, NULL, FILE_END)
                                      : SetEndOfFile(file))) {
        wh_close(file);
        return NULL;
    }
    return wh_stream_on(file, "wb");
}

FILE *wh_open_temporary(char path[WH_PATH_SIZE])
{
    char folder[WH_PATH_SIZE];
    if (snprintf(path, WH_PATH_SIZE, "%s/whorl-XXXXXX", wh_temporary_folder(folder)) >=
        WH_PATH_SIZE)
        return wh_failed(ENAMETOOLONG), NULL;
    return wh_stream_on(wh_open_unique(path, (wh_opening){.access = GENERIC_WRITE}), "wb");
}

FILE *wh_open_memory(char **text, size_t *size)
{
    *text = NULL;
    *size = 0;
    return wh_stream_on(wh_open_nameless(), "w+b");
}

bool wh_close_memory(FILE *stream, char **text, size_t *size)
{
    const int64_t length =
        fflush(stream) == 0 && !ferror(stream) ? _filelengthi64(_fileno(stream)) : -1;
    *text = length < 0 ? NULL : calloc((size_t)length + 1, 1);
    rewind(stream);
    *size = *text ? fread(*text, 1, (size_t)length, stream) : 0;
    return fclose(stream) == 0 && *text && *size == (size_t)length;
}

bool wh_flush_to_disk(FILE *stream)
{
    return fflush(stream) == 0 && _commit(_fileno(stream)) == 0;
}
