#include "os/durable.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "os/file.h"

bool wh_is_unfinished_file(const char *name)
{
    return fnmatch(".whorl-*.tmp", name, 0) == 0;
}

static whorl_status sync_and_close(DIR *folder, const char *path, whorl_status status,
                                   whorl_error *error)
{
    if (status == WHORL_OK && fsync(dirfd(folder)) != 0 && errno != EINVAL)
        status = wh_fail_system(error, path, "write");
    closedir(folder);
    return status;
}

whorl_status wh_folder_create_private(const char *path, whorl_error *error)
{
    if (mkdir(path, S_IRWXU) != 0)
        return errno == EEXIST ? WHORL_OK : wh_fail_system(error, path, "create");
    char above[PATH_MAX];
    snprintf(above, sizeof above, "%s/..", path);
    DIR *parent = opendir(above); /* one that may be written but not read cannot be synced */
    return parent ? sync_and_close(parent, path, WHORL_OK, error) : WHORL_OK;
}

whorl_status wh_folder_create_unsynced(const char *path, whorl_error *error)
{
    return mkdir(path, S_IRWXU) == 0 || errno == EEXIST ? WHORL_OK
                                                        : wh_fail_system(error, path, "create");
}

void wh_folder_make_private(const char *path)
{
    chmod(path, S_IRWXU);
}

whorl_status wh_file_create_private(const char *path, whorl_error *error)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file >= 0)
        close(file);
    else if (errno != EEXIST)
        return wh_fail_system(error, path, "create");
    return WHORL_OK;
}

whorl_status wh_folder_erase(const char *path, const char *name, whorl_error *error)
{
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT ? WHORL_OK : wh_fail_system(error, path, "open");
    whorl_status status = WHORL_OK;
    for (const struct dirent *entry; status == WHORL_OK && (entry = readdir(folder));) {
        const bool doomed =
            strcmp(entry->d_name, name) == 0 || wh_is_unfinished_file(entry->d_name);
        if (doomed && unlinkat(dirfd(folder), entry->d_name, 0) != 0 && errno != ENOENT)
            status = wh_fail_system(error, path, "delete a file");
    }
    return sync_and_close(folder, path, status, error);
}

/* A writer locks its file before the first byte, so an empty one may not be locked yet. */
static void delete_if_abandoned(int folder, const char *name)
{
    const int file = openat(folder, name, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return;
    struct stat about;
    if (fstat(file, &about) == 0 && about.st_size > 0 && flock(file, LOCK_EX | LOCK_NB) == 0)
        unlinkat(folder, name, 0);
    close(file);
}

void wh_folder_tidy(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (wh_is_unfinished_file(entry->d_name))
            delete_if_abandoned(dirfd(folder), entry->d_name);
    closedir(folder);
}
