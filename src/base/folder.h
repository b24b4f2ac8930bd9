/* Paths, and walking a tree of folders. */
#ifndef WH_BASE_FOLDER_H
#define WH_BASE_FOLDER_H

#include <limits.h>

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

/* 0 for anything but a regular file, such as a pipe, which can be read only once. */
size_t wh_regular_size(const char *path);

#define WH_ABSOLUTE_PATH_SIZE (2 * PATH_MAX)

/* A path that means the same from any folder, put in `room` if need be. The file need not exist. */
const char *wh_path_absolute(const char *path, char room[WH_ABSOLUTE_PATH_SIZE]);

#endif
