#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for syncfs and pipe2 */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/port.h"

enum {
    OPEN_FOLDERS = 8
};

bool wh_folder_create_unique(char *path)
{
    return mkdtemp(path);
}

static int delete_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    remove(path);
    return 0;
}

void wh_tree_delete(const char *path)
{
    nftw(path, delete_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

/* One call for the whole file system is far quicker than one for each of millions of files. */
bool wh_tree_flush(const char *path)
{
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const bool flushed = folder >= 0 && syncfs(folder) == 0;
    if (folder >= 0)
        close(folder);
    return flushed;
}

bool wh_name_flush(const char *path)
{
    return wh_tree_flush(path);
}

int wh_lock_file_create(const char *path)
{
    const int lock = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_CREAT, S_IRUSR | S_IWUSR);
    if (lock >= 0)
        flock(lock, LOCK_EX | LOCK_NB);
    return lock;
}

int wh_lock_file_take(const char *path)
{
    const int lock = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    close(lock);
    return -1;
}

void wh_lock_file_release(int lock)
{
    if (lock >= 0)
        close(lock);
}

/* A killed process can delete nothing. So a shell, in a process group of its own, waits for a line
 * or for the pipe to close. */
wh_watchdog wh_watchdog_start(const char *tree)
{
    const char *const arguments[] = {
        "sh", "-c", "trap '' HUP INT TERM; read -r line; command -p rm -rf -- \"$1\"",
        "sh", tree, NULL};
    wh_watchdog watchdog = {.pipe = {-1, -1}};
    if (pipe2(watchdog.pipe, O_CLOEXEC) != 0)
        return watchdog;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    if (posix_spawn_file_actions_adddup2(&actions, watchdog.pipe[0], STDIN_FILENO) != 0 ||
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP) != 0 ||
        posix_spawn(&watchdog.id, "/bin/sh", &actions, &attributes, (char *const *)arguments,
                    (char *[]){NULL}) != 0)
        watchdog.id = 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return watchdog;
}

void wh_watchdog_stop(const wh_watchdog *watchdog)
{
    if (watchdog->id && write(watchdog->pipe[1], "\n", 1) == 1)
        while (waitpid(watchdog->id, NULL, 0) < 0 && errno == EINTR)
            continue;
    for (size_t i = 0; i < 2; i++)
        if (watchdog->pipe[i] >= 0)
            close(watchdog->pipe[i]);
}

whorl_status wh_rename(const char *from, const char *to, whorl_error *error)
{
    return rename(from, to) == 0 ? WHORL_OK : wh_fail_system(error, to, "create");
}
