/* Overwriting a file with zeros once it has been deleted, so that its bytes do not linger in the
 * file system's free space. A kill at any point leaves the file whole or gone. It does what it can.
 */
#ifndef WH_OS_WIPE_H
#define WH_OS_WIPE_H

#include <stdbool.h>

/* Before the deletion: a descriptor for wh_wipe_finish, or -1. A file that has another name too, as
 * in a copy made of hard links, is spared unless `even_if_linked`. */
int wh_wipe_prepare(const char *path, bool even_if_linked);

/* Leaves the file alone if `path` still names it. */
void wh_wipe_finish(int file, const char *path);

#endif
