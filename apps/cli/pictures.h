/* `search --picture`: each probe beside its best candidate. */
#ifndef CLI_PICTURES_H
#define CLI_PICTURES_H

#include <limits.h>

#include "probes.h"

typedef struct pictures {
    const char *target;
    bool is_folder;
    json_t *taken; /* as its keys, the identities of the inputs and of the pictures so far */
    size_t count;
    char path[PATH_MAX]; /* of the latest picture */
} pictures;

/* `target` is a .png file, which suits one probe only, or else a folder. Call pictures_close even
 * after a failure. */
whorl_status pictures_open(pictures *album, const char *target, const whorl_file_list *files,
                           whorl_error *error);
void pictures_close(pictures *album);

whorl_status pictures_draw(pictures *album, const probe *searched, whorl_gallery *gallery,
                           const whorl_candidate *best, whorl_error *error);

#endif
