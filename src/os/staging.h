/* A new folder that is filled under another name, so that it is never seen half made. What a kill
 * leaves is deleted at once, except on Windows, and otherwise by the next such folder beside it. */
#ifndef WH_OS_STAGING_H
#define WH_OS_STAGING_H

#include <sys/types.h>

#include "os/folder.h"

typedef struct wh_watchdog {
    pid_t id;    /* 0 if it could not be started */
    int pipe[2]; /* its input */
} wh_watchdog;

typedef struct wh_staging {
    char target[WH_PATH_SIZE / 2];
    char outer[WH_PATH_SIZE / 2 + sizeof ".unfinished-XXXXXX"]; /* holds the lock file and `path` */
    char path[WH_PATH_SIZE / 2 +
              sizeof ".unfinished-XXXXXX/copy"]; /* the folder to fill; it is private */
    int lock;
    wh_watchdog watchdog;
} wh_staging;

/* `target` must not exist, nor lie inside the folder `origin`. */
whorl_status wh_staging_begin(const char *target, const char *origin, wh_staging *staging,
                              whorl_error *error);

/* Puts the folder on the disk and in its place if `status` is WHORL_OK, and otherwise deletes it.
 */
whorl_status wh_staging_end(const wh_staging *staging, whorl_status status, whorl_error *error);

whorl_status wh_rename(const char *from, const char *to, whorl_error *error);

#endif
