/* Examining, walking and locking files and folders. */
#ifndef WH_OS_FOLDER_H
#define WH_OS_FOLDER_H

#include <string.h>

#include "os/path.h"
#include "whorl/common.h"

typedef struct wh_walker {
    bool (*wants)(const char *name); /* asked of everything found in a folder */
    /* `below` is the end of `path` that lies below the root, or NULL for the root itself. */
    void (*visit)(void *user, const char *path, const char *below);
    void *user;
} wh_walker;

/* Visits `root` if it is no folder, and otherwise the regular files below it, in byte-wise name
 * order. Links are followed, but no folder is entered twice. What cannot be examined or listed is
 * visited as a file. */
whorl_status wh_walk(const char *root, const wh_walker *walker, whorl_error *error);

/* Visits the names in one folder, until a visit fails. */
typedef whorl_status wh_name_visitor(void *user, const char *name, whorl_error *error);
whorl_status wh_folder_list(const char *path, wh_name_visitor *visit_name, void *user,
                            whorl_error *error);

bool wh_path_exists(const char *path);
bool wh_is_folder(const char *path);
bool wh_is_regular_file(const char *path); /* as opposed to a pipe, which can be read only once */

/* WHORL_ERR_NOT_FOUND if nothing is there. */
whorl_status wh_path_check_readable(const char *path, whorl_error *error);

typedef enum wh_folder_state {
    WH_FOLDER_VACANT, /* absent or empty */
    WH_FOLDER_IN_USE,
    WH_NOT_A_FOLDER,
} wh_folder_state;

whorl_status wh_folder_examine(const char *path, wh_folder_state *state, whorl_error *error);

/* Tells a file from another that later takes its name. */
typedef struct wh_file_id {
    uint64_t device, number;
} wh_file_id;

/* Zeros if the file cannot be examined. */
wh_file_id wh_file_identify(const char *path);

/* Has other bytes once the file has been changed or replaced. Zeros if it cannot be examined. */
typedef struct wh_file_version {
    uint64_t number, size, seconds, nanoseconds;
} wh_file_version;

wh_file_version wh_file_version_of(const char *path);

/* The path from the root, with slashes, and no links or dots. False unless the file exists. */
bool wh_path_resolve(const char *path, char real[WH_PATH_SIZE]);

/* 0 for anything but a regular file, such as a pipe, which can be read only once. */
size_t wh_regular_size(const char *path);

#define WH_ABSOLUTE_PATH_SIZE (2 * WH_PATH_SIZE)

/* A path that means the same from any folder, put in `buffer` if need be. The file need not exist.
 */
const char *wh_path_absolute(const char *path, char buffer[WH_ABSOLUTE_PATH_SIZE]);

/* The path for a library that opens the file itself: it is not taken for a URI, nor cut short. */
const char *wh_path_literal(const char *path, char buffer[WH_ABSOLUTE_PATH_SIZE]);

/* The same for paths that differ only in a way that the system ignores, as Windows ignores case. */
const char *wh_path_folded(const char *path, char buffer[WH_PATH_SIZE]);

/* A shared lock on a folder, which stops nobody: it only shows that its holder is still at work. It
 * needs no right to write, and ends with its process.
 * `path` is a file in the folder. Gives -1 on failure, which wh_folder_unlock accepts. */
int wh_folder_lock(const char *path);
void wh_folder_unlock(int lock);

bool wh_folder_is_locked(const char *path);

#endif
