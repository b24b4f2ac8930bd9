#include "os/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/numeric.h"
#include "os/file.h"

_Static_assert(WH_PATH_SIZE >= PATH_MAX, "realpath may fill PATH_MAX bytes");

typedef struct folder_id {
    dev_t device;
    ino_t inode;
    struct folder_id *previous;
} folder_id;

typedef struct walk_state {
    const wh_walker *walker;
    void *entered;      /* a search tree of folder_id */
    folder_id *latest;  /* the same, as a list */
    size_t root_length; /* its slash included */
    bool out_of_memory;
    char path[PATH_MAX + NAME_MAX + 2]; /* the system opens no folder past PATH_MAX */
} walk_state;

static int compare_ids(const void *first, const void *second)
{
    const folder_id *a = first;
    const folder_id *b = second;
    return a->device != b->device ? WH_ORDER(a->device, b->device) : WH_ORDER(a->inode, b->inode);
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool first_entry(walk_state *walk, const struct stat *folder)
{
    const folder_id sought = {folder->st_dev, folder->st_ino, walk->latest};
    if (tfind(&sought, &walk->entered, compare_ids))
        return false;
    folder_id *id = malloc(sizeof *id);
    if (id) {
        *id = sought;
        walk->latest = id;
    }
    walk->out_of_memory = !id || !tsearch(id, &walk->entered, compare_ids);
    return !walk->out_of_memory;
}

static void forget_folders(walk_state *walk)
{
    while (walk->latest) {
        folder_id *id = walk->latest;
        walk->latest = id->previous;
        tdelete(id, &walk->entered, compare_ids);
        free(id);
    }
}

static void visit(const walk_state *walk)
{
    const bool below = strlen(walk->path) > walk->root_length;
    walk->walker->visit(walk->walker->user, walk->path,
                        below ? walk->path + walk->root_length : NULL);
}

static bool is_dots(const char *name)
{
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

static bool wanted(const walk_state *walk, const char *name)
{
    return !is_dots(name) && walk->walker->wants(name);
}

/* NOLINTNEXTLINE(misc-no-recursion): the longest path bounds the depth. */
static void walk_folder(walk_state *walk)
{
    struct dirent **entries;
    const int count = scandir(walk->path, &entries, NULL, compare_names);
    if (count < 0) {
        walk->out_of_memory = errno == ENOMEM;
        visit(walk);
        return;
    }
    size_t length = strlen(walk->path);
    if (walk->path[length - 1] != '/')
        walk->path[length++] = '/';
    for (int i = 0; i < count; i++) {
        if (!walk->out_of_memory && wanted(walk, entries[i]->d_name)) {
            snprintf(walk->path + length, sizeof walk->path - length, "%s", entries[i]->d_name);
            struct stat about;
            if (entries[i]->d_type == DT_REG || stat(walk->path, &about) != 0 ||
                S_ISREG(about.st_mode))
                visit(walk);
            else if (S_ISDIR(about.st_mode) && first_entry(walk, &about))
                walk_folder(walk);
        }
        free(entries[i]);
    }
    free((void *)entries);
}

whorl_status wh_walk(const char *root, const wh_walker *walker, whorl_error *error)
{
    struct stat about;
    if (stat(root, &about) != 0 || !S_ISDIR(about.st_mode)) {
        walker->visit(walker->user, root, NULL);
        return WHORL_OK;
    }
    const size_t length = strlen(root);
    walk_state walk = {.walker = walker, .root_length = length + (root[length - 1] != '/')};
    snprintf(walk.path, sizeof walk.path, "%s", root);
    if (first_entry(&walk, &about))
        walk_folder(&walk);
    forget_folders(&walk);
    return walk.out_of_memory ? wh_fail_memory(error) : WHORL_OK;
}

whorl_status wh_folder_list(const char *path, wh_name_visitor *visit_name, void *user,
                            whorl_error *error)
{
    DIR *folder = opendir(path);
    if (!folder)
        return wh_fail_system(error, path, "open");
    whorl_status status = WHORL_OK;
    for (const struct dirent *entry; status == WHORL_OK && (entry = readdir(folder));)
        status = visit_name(user, entry->d_name, error);
    closedir(folder);
    return status;
}

bool wh_path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool wh_is_folder(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

bool wh_is_regular_file(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

whorl_status wh_path_check_readable(const char *path, whorl_error *error)
{
    return access(path, R_OK) == 0 ? WHORL_OK : wh_fail_system(error, path, "open");
}

whorl_status wh_folder_examine(const char *path, wh_folder_state *state, whorl_error *error)
{
    DIR *folder = opendir(path);
    *state = !folder && errno == ENOTDIR ? WH_NOT_A_FOLDER : WH_FOLDER_VACANT;
    if (!folder)
        return errno == ENOTDIR || errno == ENOENT ? WHORL_OK : wh_fail_system(error, path, "open");
    for (const struct dirent *entry; *state == WH_FOLDER_VACANT && (entry = readdir(folder));)
        if (!is_dots(entry->d_name))
            *state = WH_FOLDER_IN_USE;
    closedir(folder);
    return WHORL_OK;
}

wh_file_id wh_file_identify(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 ? (wh_file_id){about.st_dev, about.st_ino} : (wh_file_id){0};
}

wh_file_version wh_file_version_of(const char *path)
{
    struct stat about = {0};
    stat(path, &about);
    return (wh_file_version){about.st_ino, about.st_size, about.st_ctim.tv_sec,
                             about.st_ctim.tv_nsec};
}

bool wh_path_resolve(const char *path, char real[WH_PATH_SIZE])
{
    return realpath(path, real);
}

size_t wh_regular_size(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode) ? (size_t)about.st_size : 0;
}

const char *wh_path_absolute(const char *path, char buffer[WH_ABSOLUTE_PATH_SIZE])
{
    if (path[0] == '/' || strlen(path) >= PATH_MAX || !getcwd(buffer, PATH_MAX))
        return path;
    snprintf(buffer + strlen(buffer), PATH_MAX + 1, "/%s", path);
    return buffer;
}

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
