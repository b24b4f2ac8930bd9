#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for syncfs */
#include "base/staging.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

enum {
    OPEN_FOLDERS = 8
};

static bool lies_inside(const char *path, const char *folder)
{
    char real_path[WH_PATH_SIZE], real_folder[WH_PATH_SIZE];
    if (!realpath(path, real_path) || !realpath(folder, real_folder))
        return false;
    const size_t length = strlen(real_folder);
    return strncmp(real_path, real_folder, length) == 0 && real_path[length] == '/';
}

whorl_status wh_staging_begin(const char *target, const char *origin, wh_staging *staging,
                              whorl_error *error)
{
    size_t length = strlen(target);
    while (length > 1 && target[length - 1] == '/')
        length--;
    if (length == 0 || length >= sizeof staging->target)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the new folder's path must have 1 to %zu bytes",
                       sizeof staging->target - 1);
    snprintf(staging->target, sizeof staging->target, "%.*s", (int)length, target);
    struct stat existing;
    if (lstat(staging->target, &existing) == 0)
        return wh_fail(error, WHORL_ERR_CONFLICT, "%s: it exists; name a new folder", target);
    snprintf(staging->path, sizeof staging->path, "%.*s.unfinished-XXXXXX", (int)length, target);
    if (!mkdtemp(staging->path))
        return wh_fail_system(error, target, "create");
    if (!lies_inside(staging->path, origin))
        return WHORL_OK;
    rmdir(staging->path);
    return wh_fail(error, WHORL_ERR_ARGUMENT, "%s: it lies inside %s; name a folder outside",
                   target, origin);
}

whorl_status wh_rename(const char *from, const char *to, whorl_error *error)
{
    return rename(from, to) == 0 ? WHORL_OK : wh_fail_system(error, to, "create");
}

/* One call for the whole file system is far quicker than one for each of millions of files. */
static whorl_status flush(const char *path, whorl_error *error)
{
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const whorl_status status =
        folder >= 0 && syncfs(folder) == 0 ? WHORL_OK : wh_fail_system(error, path, "write");
    if (folder >= 0)
        close(folder);
    return status;
}

static int delete_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    remove(path);
    return 0;
}

whorl_status wh_staging_end(const wh_staging *staging, whorl_status status, whorl_error *error)
{
    if (status == WHORL_OK)
        status = flush(staging->path, error);
    if (status == WHORL_OK)
        status = wh_rename(staging->path, staging->target, error);
    if (status == WHORL_OK)
        return flush(staging->target, error);
    nftw(staging->path, delete_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return status;
}
