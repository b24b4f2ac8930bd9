/* A new folder that is filled under another name, so that it is never seen half made. */
#ifndef WH_BASE_STAGING_H
#define WH_BASE_STAGING_H

#include "base/folder.h"

typedef struct wh_staging {
    char target[WH_PATH_SIZE / 2];
    char path[WH_PATH_SIZE / 2 +
              sizeof ".unfinished-XXXXXX"]; /* the folder to fill; it is private */
} wh_staging;

/* `target` must not exist, nor lie inside the folder `origin`. */
whorl_status wh_staging_begin(const char *target, const char *origin, wh_staging *staging,
                              whorl_error *error);

/* Puts the folder on the disk and in its place if `status` is WHORL_OK, and otherwise deletes it.
 */
whorl_status wh_staging_end(const wh_staging *staging, whorl_status status, whorl_error *error);

whorl_status wh_rename(const char *from, const char *to, whorl_error *error);

#endif
