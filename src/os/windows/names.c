/* Renaming and deleting. Windows refuses to delete a mapped file, may refuse to rename over an open
 * one, and may keep a deleted file's name until its last user closes it. But such a file can be
 * renamed, and can be marked to go when it is closed. So it is first moved to an unfinished file's
 * name, which is also what tidying looks for after a crash. */
#include "os/windows/system.h"

#include <wchar.h>

enum {
    /* Virus scanners and indexers open each new file for a moment, and let nobody rename it. */
    PATIENCE_MILLISECONDS = 2000,
    /* From Windows 10 on NTFS; MinGW's headers lack them. */
    DELETE_WITH_FLAGS = 21,
    DELETE_AS_POSIX = 1 | 2,
    RENAME_WITH_FLAGS = 22,
    RENAME_REPLACES = 1,
    RENAME_AS_POSIX = 2,
};

typedef struct renaming {
    DWORD flags;
    HANDLE root;
    DWORD name_size;
    wh_wide_path name;
} renaming;

_Static_assert(offsetof(renaming, name) == offsetof(FILE_RENAME_INFO, FileName), "the same layout");

bool wh_name_unfinished(const char *path, char name[WH_PATH_SIZE])
{
    const size_t suffix = strlen(".tmp");
    const int length = snprintf(name, WH_PATH_SIZE - suffix, "%.*s.whorl-%lu-XXXXXX",
                                (int)(wh_file_name(path) - path), path, GetCurrentProcessId());
    if ((size_t)length >= WH_PATH_SIZE - suffix)
        return wh_failed(ENAMETOOLONG);
    return wh_choose_letters(name) && strcat(name, ".tmp");
}

static bool rename_once(const char *from, const char *to, DWORD flags)
{
    renaming order = {.flags = flags};
    if (!wh_widen_path(to, &order.name))
        return false;
    order.name_size = (DWORD)(wcslen(order.name.text) * sizeof(wchar_t));
    const FILE_INFO_BY_HANDLE_CLASS kind =
        flags & RENAME_AS_POSIX ? (FILE_INFO_BY_HANDLE_CLASS)RENAME_WITH_FLAGS : FileRenameInfo;
    HANDLE file = wh_open(from, (wh_opening){DELETE, .flags = WH_THE_NAME_ITSELF});
    const bool renamed =
        file && wh_succeeded(SetFileInformationByHandle(file, kind, &order, sizeof order));
    wh_close(file);
    return renamed;
}

static bool move_aside(const char *path, char aside[WH_PATH_SIZE])
{
    return wh_name_unfinished(path, aside) && rename_once(path, aside, 0);
}

static bool delete_on_close(const char *path)
{
    wh_wide_path wide;
    if (!wh_widen_path(path, &wide))
        return false;
    const DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY)
        SetFileAttributesW(wide.text, FILE_ATTRIBUTE_NORMAL);
    HANDLE file = wh_open(
        path, (wh_opening){DELETE, .flags = WH_THE_NAME_ITSELF | FILE_FLAG_DELETE_ON_CLOSE});
    /* Where this works, the name goes without waiting for the file's other users. */
    if (file)
        SetFileInformationByHandle(file, (FILE_INFO_BY_HANDLE_CLASS)DELETE_WITH_FLAGS,
                                   &(DWORD){DELETE_AS_POSIX}, sizeof(DWORD));
    wh_close(file);
    return file;
}

static bool replace_once(const char *from, const char *to)
{
    if (rename_once(from, to, RENAME_REPLACES))
        return true;
    const int cause = errno;
    if ((cause != EACCES && cause != WH_ERRNO_IN_USE) || !wh_is_regular_file(to))
        return wh_failed(cause);
    if (rename_once(from, to, RENAME_REPLACES | RENAME_AS_POSIX))
        return true;
    char aside[WH_PATH_SIZE];
    if (!move_aside(to, aside))
        return false;
    const bool replaced = rename_once(from, to, RENAME_REPLACES);
    const int later_cause = errno;
    if (replaced)
        delete_on_close(aside);
    else
        rename_once(aside, to, 0);
    return replaced || wh_failed(later_cause);
}

/* A folder that holds an open file is refused as if for want of a right. */
static bool is_worth_waiting(DWORD *waited)
{
    if ((errno != WH_ERRNO_IN_USE && errno != EACCES) || *waited >= PATIENCE_MILLISECONDS)
        return false;
    const DWORD pause = 1 + *waited / 4;
    Sleep(pause);
    *waited += pause;
    return true;
}

bool wh_replace(const char *from, const char *to)
{
    for (DWORD waited = 0; !replace_once(from, to);)
        if (!is_worth_waiting(&waited))
            return false;
    return true;
}

bool wh_delete(const char *path)
{
    char aside[WH_PATH_SIZE];
    for (DWORD waited = 0; !move_aside(path, aside);)
        if (errno == EACCES || !is_worth_waiting(&waited))
            return false;
    for (DWORD waited = 0; !delete_on_close(aside) && errno != ENOENT;)
        if (errno == EACCES || !is_worth_waiting(&waited))
            return false;
    return true;
}

bool wh_delete_folder(const char *path)
{
    wh_wide_path wide;
    return wh_widen_path(path, &wide) && wh_succeeded(RemoveDirectoryW(wide.text));
}

whorl_status wh_rename(const char *from, const char *to, whorl_error *error)
{
    return wh_replace(from, to) ? WHORL_OK : wh_fail_system(error, to, "create");
}
