/* A private folder for the files that another program reads and writes. */
#ifndef WH_OS_SCRATCH_H
#define WH_OS_SCRATCH_H

#include "os/folder.h"

typedef struct wh_scratch {
    char path[WH_PATH_SIZE / 2];
} wh_scratch;

/* In TMPDIR, or else in /tmp; on Windows, in TMP. */
whorl_status wh_scratch_create(wh_scratch *scratch, whorl_error *error);

/* With the files in it. */
void wh_scratch_delete(const wh_scratch *scratch);

#endif
