#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for syncfs and pipe2 */
#include "os/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <libgen.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "os/file.h"

#define UNFINISHED ".unfinished-"
#define CONTENT "copy"
#define LOCK_FILE ".whorl-lock"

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

static int delete_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    remove(path);
    return 0;
}

/* The content goes first: without its lock file, a folder is taken for somebody else's. */
static void delete_staging(const char *outer)
{
    char content[WH_PATH_SIZE];
    snprintf(content, sizeof content, "%s/" CONTENT, outer);
    nftw(content, delete_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    nftw(outer, delete_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static int open_lock(const char *outer, int flags)
{
    char path[WH_PATH_SIZE];
    snprintf(path, sizeof path, "%s/" LOCK_FILE, outer);
    return open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, S_IRUSR | S_IWUSR);
}

/* The lock is taken before the content's folder is made, so one without that may not be locked yet.
 */
static whorl_status delete_if_abandoned(void *parent, const char *name, whorl_error *error)
{
    (void)error;
    char outer[WH_PATH_SIZE / 2 + WH_MAX_NAME + 1], content[WH_PATH_SIZE];
    snprintf(outer, sizeof outer, "%s/%s", (const char *)parent, name);
    snprintf(content, sizeof content, "%s/" CONTENT, outer);
    struct stat about;
    if (fnmatch("*" UNFINISHED "??????", name, 0) != 0 || lstat(outer, &about) != 0 ||
        !S_ISDIR(about.st_mode) || about.st_uid != geteuid() || !wh_is_folder(content))
        return WHORL_OK;
    const int lock = open_lock(outer, 0);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
        delete_staging(outer);
    if (lock >= 0)
        close(lock);
    return WHORL_OK;
}

/* A killed process can delete nothing. So a shell, in a process group of its own, waits for a line
 * or for the pipe to close. */
static void start_watchdog(wh_staging *staging)
{
    const char *const arguments[] = {
        "sh", "-c",           "trap '' HUP INT TERM; read -r line; command -p rm -rf -- \"$1\"",
        "sh", staging->outer, NULL};
    if (pipe2(staging->pipe, O_CLOEXEC) != 0)
        return;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    if (posix_spawn_file_actions_adddup2(&actions, staging->pipe[0], STDIN_FILENO) != 0 ||
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP) != 0 ||
        posix_spawn(&staging->watchdog, "/bin/sh", &actions, &attributes, (char *const *)arguments,
                    (char *[]){NULL}) != 0)
        staging->watchdog = 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
}

static void release(const wh_staging *staging)
{
    delete_staging(staging->outer);
    if (staging->watchdog && write(staging->pipe[1], "\n", 1) == 1)
        while (waitpid(staging->watchdog, NULL, 0) < 0 && errno == EINTR)
            continue;
    const int files[] = {staging->lock, staging->pipe[0], staging->pipe[1]};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        if (files[i] >= 0)
            close(files[i]);
}

static whorl_status prepare(wh_staging *staging, const char *origin, whorl_error *error)
{
    if (lies_inside(staging->outer, origin))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "%s: it lies inside %s; name a folder outside",
                       staging->target, origin);
    start_watchdog(staging);
    staging->lock = open_lock(staging->outer, O_CREAT);
    if (staging->lock >= 0)
        flock(staging->lock, LOCK_EX | LOCK_NB);
    snprintf(staging->path, sizeof staging->path, "%s/" CONTENT, staging->outer);
    if (staging->lock < 0 || mkdir(staging->path, S_IRWXU) != 0)
        return wh_fail_system(error, staging->target, "create");
    return WHORL_OK;
}

whorl_status wh_staging_begin(const char *target, const char *origin, wh_staging *staging,
                              whorl_error *error)
{
    *staging = (wh_staging){.lock = -1, .pipe = {-1, -1}};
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
    char spelling[sizeof staging->target];
    char *parent = dirname(memcpy(spelling, staging->target, sizeof spelling));
    wh_folder_list(parent, delete_if_abandoned, parent, NULL);

    snprintf(staging->outer, sizeof staging->outer, "%s" UNFINISHED "XXXXXX", staging->target);
    if (!mkdtemp(staging->outer))
        return wh_fail_system(error, target, "create");
    const whorl_status status = prepare(staging, origin, error);
    if (status != WHORL_OK)
        release(staging);
    return status;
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

whorl_status wh_staging_end(const wh_staging *staging, whorl_status status, whorl_error *error)
{
    if (status == WHORL_OK)
        status = flush(staging->path, error);
    if (status == WHORL_OK)
        status = wh_rename(staging->path, staging->target, error);
    release(staging);
    return status == WHORL_OK ? flush(staging->target, error) : status;
}
