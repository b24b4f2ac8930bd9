#include "os/staging.h"

#include <stdio.h>

#include "base/error.h"
#include "os/durable.h"
#include "os/port.h"

#define UNFINISHED ".unfinished-"
#define UNIQUE "XXXXXX"
#define CONTENT "copy"
#define LOCK_FILE ".whorl-lock"

static bool lies_inside(const char *path, const char *folder)
{
    char real_path[WH_PATH_SIZE], real_folder[WH_PATH_SIZE];
    if (!wh_path_resolve(path, real_path) || !wh_path_resolve(folder, real_folder))
        return false;
    const size_t length = strlen(real_folder);
    return strncmp(real_path, real_folder, length) == 0 && real_path[length] == '/';
}

static const char *within(const char *outer, const char *name, char path[WH_PATH_SIZE])
{
    snprintf(path, WH_PATH_SIZE, "%.*s/%s", WH_PATH_SIZE - WH_MAX_NAME - 2, outer, name);
    return path;
}

/* The content goes first: without its lock file, a folder is taken for somebody else's. */
static void delete_staging(const char *outer, int lock)
{
    char content[WH_PATH_SIZE];
    wh_tree_delete(within(outer, CONTENT, content));
    wh_lock_file_release(lock);
    wh_tree_delete(outer);
}

static bool is_staging_name(const char *name)
{
    const size_t length = strlen(name), ending = strlen(UNFINISHED UNIQUE);
    return length >= ending && strncmp(name + length - ending, UNFINISHED, strlen(UNFINISHED)) == 0;
}

/* The lock is taken before the content's folder is made, so one without that may not be locked yet.
 */
static whorl_status delete_if_abandoned(void *parent, const char *name, whorl_error *error)
{
    (void)error;
    char outer[WH_PATH_SIZE], path[WH_PATH_SIZE];
    if (!is_staging_name(name) || !wh_is_own_folder(within(parent, name, outer)) ||
        !wh_is_folder(within(outer, CONTENT, path)))
        return WHORL_OK;
    const int lock = wh_lock_file_take(within(outer, LOCK_FILE, path));
    if (lock >= 0)
        delete_staging(outer, lock);
    return WHORL_OK;
}

static void release(const wh_staging *staging)
{
    delete_staging(staging->outer, staging->lock);
    wh_watchdog_stop(&staging->watchdog);
}

static whorl_status prepare(wh_staging *staging, const char *origin, whorl_error *error)
{
    if (lies_inside(staging->outer, origin))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "%s: it lies inside %s; name a folder outside",
                       staging->target, origin);
    char path[WH_PATH_SIZE];
    staging->lock = wh_lock_file_create(within(staging->outer, LOCK_FILE, path));
    snprintf(staging->path, sizeof staging->path, "%s/" CONTENT, staging->outer);
    if (staging->lock < 0 || wh_folder_create_unsynced(staging->path, NULL) != WHORL_OK)
        return wh_fail_system(error, staging->target, "create");
    return WHORL_OK;
}

whorl_status wh_staging_begin(const char *target, const char *origin, wh_staging *staging,
                              whorl_error *error)
{
    *staging = (wh_staging){.lock = -1};
    size_t length = strlen(target);
    while (length > wh_root_length(target) && strchr(WH_SEPARATORS, target[length - 1]))
        length--;
    if (length == 0 || length >= sizeof staging->target)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the new folder's path must have 1 to %zu bytes",
                       sizeof staging->target - 1);
    snprintf(staging->target, sizeof staging->target, "%.*s", (int)length, target);
    if (wh_name_is_taken(staging->target))
        return wh_fail(error, WHORL_ERR_CONFLICT, "%s: it exists; name a new folder", target);
    char parent[WH_PATH_SIZE];
    wh_folder_list(wh_folder_of(staging->target, parent), delete_if_abandoned, parent, NULL);

    snprintf(staging->outer, sizeof staging->outer, "%s" UNFINISHED UNIQUE, staging->target);
    if (!wh_folder_create_unique(staging->outer))
        return wh_fail_system(error, target, "create");
    staging->watchdog = wh_watchdog_start(staging->outer);
    const whorl_status status = prepare(staging, origin, error);
    if (status != WHORL_OK)
        release(staging);
    return status;
}

whorl_status wh_staging_end(const wh_staging *staging, whorl_status status, whorl_error *error)
{
    if (status == WHORL_OK && !wh_tree_flush(staging->path))
        status = wh_fail_system(error, staging->path, "write");
    if (status == WHORL_OK)
        status = wh_rename(staging->path, staging->target, error);
    release(staging);
    if (status == WHORL_OK && !wh_name_flush(staging->target))
        status = wh_fail_system(error, staging->target, "write");
    return status;
}
