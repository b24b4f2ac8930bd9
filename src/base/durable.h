/* Changes to folders that are on the disk before the call returns. Errors name the path. */
#ifndef WH_BASE_DURABLE_H
#define WH_BASE_DURABLE_H

#include "whorl/common.h"

/* Makes a folder for its owner only, unless it exists. */
whorl_status wh_folder_create_private(const char *path, whorl_error *error);

/* Deletes the file `name`, if it exists, and whatever a killed wh_file_write left beside it. */
whorl_status wh_folder_erase(const char *path, const char *name, whorl_error *error);

/* Deletes what a killed wh_file_write left in the folder, and leaves a running one alone. It does
 * what it can: the folder may be read-only. */
void wh_folder_tidy(const char *path);

#endif
