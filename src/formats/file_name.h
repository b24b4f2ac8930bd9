/* The parts of a path that names and ids are made from. */
#ifndef WH_FORMATS_FILE_NAME_H
#define WH_FORMATS_FILE_NAME_H

#include <string.h>

/* What follows the last slash. */
static inline const char *wh_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Of the whole path without its extension. A dot that starts the name starts none. */
static inline size_t wh_stem_length(const char *path)
{
    const char *name = wh_file_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? (size_t)(dot - path) : strlen(path);
}

#endif
