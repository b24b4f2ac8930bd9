#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/port.h"

_Static_assert(WH_PATH_SIZE >= PATH_MAX, "realpath may fill PATH_MAX bytes");

wh_path_facts wh_path_examine(const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return (wh_path_facts){0};
    const wh_path_kind unless_file = S_ISDIR(about.st_mode) ? WH_PATH_FOLDER : WH_PATH_OTHER;
    return (wh_path_facts){
        .kind = S_ISREG(about.st_mode) ? WH_PATH_FILE : unless_file,
        .id = {about.st_dev, about.st_ino},
        .version = {about.st_ino, about.st_size, about.st_ctim.tv_sec, about.st_ctim.tv_nsec},
    };
}

bool wh_name_is_taken(const char *path)
{
    struct stat about;
    return lstat(path, &about) == 0;
}

bool wh_is_own_folder(const char *path)
{
    struct stat about;
    return lstat(path, &about) == 0 && S_ISDIR(about.st_mode) && about.st_uid == geteuid();
}

bool wh_folder_scan(const char *path, wh_entry_visitor *visit, void *user)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    const struct dirent *entry;
    do {
        errno = 0;
        entry = readdir(folder);
    } while (entry && visit(user, entry->d_name, entry->d_type == DT_REG));
    const int cause = entry ? 0 : errno;
    closedir(folder);
    errno = cause;
    return cause == 0;
}

whorl_status wh_path_check_readable(const char *path, whorl_error *error)
{
    return access(path, R_OK) == 0 ? WHORL_OK : wh_fail_system(error, path, "open");
}

bool wh_path_resolve(const char *path, char real[WH_PATH_SIZE])
{
    return realpath(path, real);
}

const char *wh_path_absolute(const char *path, char buffer[WH_ABSOLUTE_PATH_SIZE])
{
    if (path[0] == '/' || strlen(path) >= PATH_MAX || !getcwd(buffer, PATH_MAX))
        return path;
    snprintf(buffer + strlen(buffer), PATH_MAX + 1, "/%s", path);
    return buffer;
}

const char *wh_path_literal(const char *path, char buffer[WH_ABSOLUTE_PATH_SIZE])
{
    snprintf(buffer, PATH_MAX + 2, "%s%s", path[0] == '/' ? "" : "./", path);
    return buffer;
}

const char *wh_path_folded(const char *path, char buffer[WH_PATH_SIZE])
{
    snprintf(buffer, WH_PATH_SIZE, "%s", path);
    return buffer;
}

const char *wh_temporary_folder(char buffer[WH_PATH_SIZE])
{
    const char *chosen = getenv("TMPDIR");
    snprintf(buffer, WH_PATH_SIZE, "%s", chosen && *chosen ? chosen : "/tmp");
    return buffer;
}

static int open_folder_of(const char *path)
{
    char folder[WH_PATH_SIZE];
    return open(wh_folder_of(path, folder), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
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
