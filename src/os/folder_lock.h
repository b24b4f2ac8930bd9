/* A shared lock on a folder, which stops nobody: it only shows that its holder is still at work. It
 * needs no right to write, and ends with its process. */
#ifndef WH_OS_FOLDER_LOCK_H
#define WH_OS_FOLDER_LOCK_H

#include <stdbool.h>

/* `path` is a file in the folder. Gives -1 on failure, which wh_folder_unlock accepts. */
int wh_folder_lock(const char *path);
void wh_folder_unlock(int lock);

bool wh_folder_is_locked(const char *path);

#endif
