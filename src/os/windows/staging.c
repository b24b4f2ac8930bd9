#include "os/windows/system.h"

typedef struct tree_work {
    char path[2 * WH_PATH_SIZE];
    bool (*on_file)(const char *path);
    bool (*on_folder)(const char *path); /* after its content */
    int failure;                         /* the first, as an errno value */
} tree_work;

static bool is_plain_folder(const char *path)
{
    wh_wide_path wide;
    return wh_widen_path(path, &wide) &&
           (GetFileAttributesW(wide.text) & WH_NO_PLAIN_FILE) == FILE_ATTRIBUTE_DIRECTORY;
}

static bool work_on_entry(void *user, const char *name, bool is_file);

static void work_on_path(tree_work *work, bool is_file)
{
    const bool done =
        !is_file && is_plain_folder(work->path)
            ? wh_folder_scan(work->path, work_on_entry, work) && work->on_folder(work->path)
            : work->on_file(work->path);
    if (!done && !work->failure)
        work->failure = errno;
}

static bool work_on_entry(void *user, const char *name, bool is_file)
{
    tree_work *work = user;
    const size_t length = strlen(work->path);
    snprintf(work->path + length, sizeof work->path - length, "/%s", name);
    if (!wh_is_dots(name))
        work_on_path(work, is_file);
    work->path[length] = '\0';
    return true;
}

static bool work_on_tree(const char *path, bool (*on_file)(const char *),
                         bool (*on_folder)(const char *))
{
    tree_work work = {.on_file = on_file, .on_folder = on_folder};
    snprintf(work.path, sizeof work.path, "%s", path);
    work_on_path(&work, false);
    return !work.failure || wh_failed(work.failure);
}

void wh_tree_delete(const char *path)
{
    work_on_tree(path, wh_delete, wh_delete_folder);
}

static bool flush_file(const char *path)
{
    HANDLE file = wh_open(path, (wh_opening){.access = GENERIC_WRITE});
    const bool flushed = file && wh_succeeded(FlushFileBuffers(file));
    wh_close(file);
    return flushed;
}

/* Only an administrator may flush a whole volume. */
bool wh_tree_flush(const char *path)
{
    return work_on_tree(path, flush_file, wh_name_flush);
}

static int hold(const char *path, DWORD creation)
{
    HANDLE file = wh_open(path, (wh_opening){GENERIC_WRITE, creation, FILE_FLAG_OPEN_REPARSE_POINT,
                                             FILE_SHARE_WRITE});
    return file ? HandleToLong(file) : -1;
}

int wh_lock_file_create(const char *path)
{
    return hold(path, OPEN_ALWAYS);
}

int wh_lock_file_take(const char *path)
{
    return hold(path, 0);
}

void wh_lock_file_release(int lock)
{
    if (lock >= 0)
        wh_close(LongToHandle(lock));
}

/* There is none: no program that is sure to be there can wait for a pipe and delete a long path. */
wh_watchdog wh_watchdog_start(const char *tree)
{
    (void)tree;
    return (wh_watchdog){0};
}

void wh_watchdog_stop(const wh_watchdog *watchdog)
{
    (void)watchdog;
}
