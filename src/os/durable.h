/* Changes to folders that are on the disk before the call returns. Errors name the path. */
#ifndef WH_OS_DURABLE_H
#define WH_OS_DURABLE_H

#include "whorl/common.h"

/* Makes a folder for its owner only, unless it exists. */
whorl_status wh_folder_create_private(const char *path, whorl_error *error);

/* The same, for a caller that will put a whole tree on the disk at once. */
whorl_status wh_folder_create_unsynced(const char *path, whorl_error *error);

/* Closes a folder to all but its owner, if the caller may. */
void wh_folder_make_private(const char *path);

/* Makes an empty file for its owner only, unless it exists. */
whorl_status wh_file_create_private(const char *path, whorl_error *error);

/* Whether wh_file_write gives such a name to a file until it is whole. */
bool wh_is_unfinished_file(const char *name);

/* Deletes the file `name`, if it exists, and whatever a killed wh_file_write left beside it. */
whorl_status wh_folder_erase(const char *path, const char *name, whorl_error *error);

/* Deletes what a killed wh_file_write left in the folder, and leaves a running one alone. It does
 * what it can: the folder may be read-only. */
void wh_folder_tidy(const char *path);

#endif
