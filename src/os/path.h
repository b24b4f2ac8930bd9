/* The spelling of paths. Nothing here touches the disk. A slash separates names on every system. */
#ifndef WH_OS_PATH_H
#define WH_OS_PATH_H

#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32
#define WH_SEPARATORS "/\\"
#else
#define WH_SEPARATORS "/"
#endif

enum {
    WH_PATH_SIZE = 4096, /* with the zero byte */
    WH_MAX_NAME = 255,   /* the bytes of one name in a folder */
};

/* Of the "/", "C:\" or "\\server\share\" at the start. 0 for a relative path. */
size_t wh_root_length(const char *path);

/* What follows the root and the last separator. */
const char *wh_file_name(const char *path);

/* The folder that holds a file, as "a/." for "a/b" and "." for "b". */
const char *wh_folder_of(const char *path, char folder[WH_PATH_SIZE]);

/* Whether it is "." or "..". */
bool wh_is_dots(const char *name);

/* Of the whole path without its extension. A dot that starts the name starts none. */
size_t wh_stem_length(const char *path);

/* Puts slashes in place of the system's other separator, if it has one. */
void wh_use_slashes(char *path);

/* Whether the system lets a file have this name. Windows reserves some characters, and the names
 * of its devices. */
bool wh_is_valid_name(const char *name);

/* Puts underscores in place of what the system does not allow in a name. */
void wh_mend_name(char *name);

#endif
