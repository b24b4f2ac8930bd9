/* Naming the files that a search writes, one for each probe, so that none replaces another. */
#ifndef CLI_ALBUM_H
#define CLI_ALBUM_H

#include <limits.h>

#include "output/output.h"

typedef struct album {
    const char *target, *extension;
    bool is_folder, overwrite;
    json_t *taken; /* as its keys, the identities of the inputs and of the files so far */
    size_t count;
    char path[PATH_MAX]; /* the latest */
} album;

/* `target`, which the flag gave, is a file with that extension, which suits one probe only, or else
 * a folder. Call album_close even after a failure. */
whorl_status album_open(album *pages, flag which, const char *target, const char *extension,
                        const whorl_file_list *files, whorl_error *error);
void album_close(album *pages);

/* Keeps the album from replacing this file, which may be NULL. A zeroed album does nothing. */
whorl_status album_spare(album *pages, const char *path, whorl_error *error);

/* Once all the inputs are spared: refuses a single file that is not to be replaced, before any
 * search. Those of a folder are refused by album_next_path. */
whorl_status album_protect(album *pages, bool overwrite, whorl_error *error);

/* Sets `path` for the probe of this name. Once the file is written, album_keep protects it. */
whorl_status album_next_path(album *pages, const char *name, whorl_error *error);
whorl_status album_keep(album *pages, const char *path, whorl_error *error);

#endif
