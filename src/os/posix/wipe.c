#include "os/wipe.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numeric.h"

enum {
    CHUNK_SIZE = 1 << 16
};

int wh_wipe_prepare(const char *path, bool even_if_linked)
{
    const int file = open(path, O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    struct stat about;
    if (file < 0 || (fstat(file, &about) == 0 && (about.st_nlink == 1 || even_if_linked)))
        return file;
    close(file);
    return -1;
}

static bool has_lost_name(const struct stat *file, const char *path)
{
    struct stat named;
    return lstat(path, &named) == 0 ? named.st_dev != file->st_dev || named.st_ino != file->st_ino
                                    : errno == ENOENT;
}

void wh_wipe_finish(int file, const char *path)
{
    static const char ZEROS[CHUNK_SIZE];
    if (file < 0)
        return;
    struct stat about;
    if (fstat(file, &about) == 0 && has_lost_name(&about, path)) {
        for (ssize_t left = about.st_size, written = 1; left > 0 && written > 0; left -= written)
            written = write(file, ZEROS, wh_min_size((size_t)left, sizeof ZEROS));
        fdatasync(file); /* or closing would drop the zeros unwritten */
    }
    close(file);
}
