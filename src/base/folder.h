/* Walking a tree of folders. */
#ifndef WH_BASE_FOLDER_H
#define WH_BASE_FOLDER_H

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

#endif
