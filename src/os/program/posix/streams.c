#include "os/program/streams.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static FILE *stream_of(int file)
{
    FILE *stream = file < 0 ? NULL : fdopen(file, "w");
    if (file >= 0 && !stream)
        close(file);
    return stream;
}

FILE *wh_open_private(const char *path, bool append)
{
    const int flags = O_WRONLY | O_CREAT | O_CLOEXEC | (append ? O_APPEND : O_TRUNC);
    return stream_of(open(path, flags, S_IRUSR | S_IWUSR));
}

FILE *wh_open_temporary(char path[WH_PATH_SIZE])
{
    const char *folder = getenv("TMPDIR");
    snprintf(path, WH_PATH_SIZE, "%s/whorl-XXXXXX", folder && *folder ? folder : "/tmp");
    return stream_of(mkstemp(path));
}

FILE *wh_open_memory(char **text, size_t *size)
{
    return open_memstream(text, size);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the stream changes them. */
bool wh_close_memory(FILE *stream, char **text, size_t *size)
{
    (void)text, (void)size;
    return fclose(stream) == 0;
}

bool wh_flush_to_disk(FILE *stream)
{
    return fflush(stream) == 0 && fsync(fileno(stream)) == 0;
}
