#include "os/windows/system.h"

#include "os/durable.h"

bool wh_is_unfinished_file(const char *name)
{
    const size_t length = strlen(name);
    return length >= strlen(".whorl-.tmp") && strncmp(name, ".whorl-", strlen(".whorl-")) == 0 &&
           strcmp(name + length - strlen(".tmp"), ".tmp") == 0;
}

/* NTFS writes its log, and so every change of a name. Not every file system can. */
static void flush_folder(const char *path)
{
    HANDLE folder = wh_open(path, (wh_opening){GENERIC_WRITE, .flags = FILE_FLAG_BACKUP_SEMANTICS});
    if (folder)
        FlushFileBuffers(folder);
    wh_close(folder);
}

bool wh_name_flush(const char *path)
{
    char folder[WH_PATH_SIZE];
    flush_folder(wh_folder_of(path, folder));
    return true;
}

static bool make_folder(const char *path)
{
    wh_wide_path wide;
    wh_private_access access;
    if (wh_widen_path(path, &wide) && wh_is_device_path(&wide))
        return wh_failed(WH_ERRNO_DEVICE_NAME);
    if (wh_name_is_taken(path)) /* for a drive's root, Windows would say that access is denied */
        return wh_failed(EEXIST);
    return wh_widen_path(path, &wide) && wh_private_access_init(&access, true) &&
           wh_succeeded(CreateDirectoryW(wide.text, &access.attributes));
}

bool wh_folder_create_unique(char *path)
{
    while (wh_choose_letters(path) && !make_folder(path))
        if (errno != EEXIST)
            return false;
    return wh_is_folder(path);
}

whorl_status wh_folder_create_private(const char *path, whorl_error *error)
{
    if (!make_folder(path))
        return errno == EEXIST ? WHORL_OK : wh_fail_system(error, path, "create");
    flush_folder(path);
    return WHORL_OK;
}

whorl_status wh_folder_create_unsynced(const char *path, whorl_error *error)
{
    return make_folder(path) || errno == EEXIST ? WHORL_OK : wh_fail_system(error, path, "create");
}

whorl_status wh_file_create_private(const char *path, whorl_error *error)
{
    HANDLE file = wh_open(path, (wh_opening){GENERIC_WRITE, .creation = CREATE_NEW});
    wh_close(file);
    const int cause = errno;
    if (file || wh_name_is_taken(path))
        return WHORL_OK;
    errno = cause;
    return wh_fail_system(error, path, "create");
}

typedef struct sweep {
    const char *folder;
    bool spares_writers;
} sweep;

static bool has_no_writer(const char *path)
{
    HANDLE file = wh_open(path, (wh_opening){GENERIC_WRITE, .flags = FILE_FLAG_OPEN_REPARSE_POINT});
    wh_close(file);
    return file;
}

/* One that cannot be deleted is on its way out already, and waits for its last user. */
static bool sweep_entry(void *user, const char *name, bool is_file)
{
    const sweep *run = user;
    char path[2 * WH_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", run->folder, name);
    if (is_file && wh_is_unfinished_file(name) && (!run->spares_writers || has_no_writer(path)))
        wh_delete_unfinished(path);
    return true;
}

whorl_status wh_folder_erase(const char *path, const char *name, whorl_error *error)
{
    char file[2 * WH_PATH_SIZE];
    snprintf(file, sizeof file, "%s/%s", path, name);
    const bool deleted = wh_delete(file) || errno == ENOENT;
    if (deleted && !wh_folder_scan(path, sweep_entry, &(sweep){path, false}))
        return errno == ENOENT ? WHORL_OK : wh_fail_system(error, path, "open");
    /* A writer may have given its file the name meanwhile. */
    if (!deleted || (!wh_delete(file) && errno != ENOENT))
        return wh_fail_system(error, path, "delete a file");
    flush_folder(path);
    return WHORL_OK;
}

void wh_folder_tidy(const char *path)
{
    wh_folder_scan(path, sweep_entry, &(sweep){path, true});
}
