#include "os/folder_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

static int open_folder_of(const char *path)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s", path);
    return open(dirname(name), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

int wh_folder_lock(const char *path)
{
    const int folder = open_folder_of(path);
    while (folder >= 0 && flock(folder, LOCK_SH) != 0 && errno == EINTR)
        continue;
    return folder;
}

void wh_folder_unlock(int lock)
{
    if (lock < 0)
        return;
    flock(lock, LOCK_UN); /* a forked child may share the descriptor */
    close(lock);
}

bool wh_folder_is_locked(const char *path)
{
    const int folder = open_folder_of(path);
    const bool locked =
        folder >= 0 && flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    wh_folder_unlock(folder);
    return locked;
}
