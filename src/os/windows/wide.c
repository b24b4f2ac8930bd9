#include <stdlib.h>
#include <wchar.h>

#include "os/windows/system.h"

#define EXTENDED L"\\\\?\\"
#define EXTENDED_SHARE EXTENDED L"UNC\\"
#define DEVICE L"\\\\.\\"
#define SHARE L"\\\\"

bool wh_widen(const char *text, wchar_t *wide, size_t room)
{
    return wh_succeeded(
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, (int)room));
}

bool wh_narrow(const wchar_t *wide, char *text, size_t room)
{
    return wh_succeeded(WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)room, NULL, NULL));
}

char *wh_narrow_copy(const wchar_t *wide)
{
    const size_t room = 3 * wcslen(wide) + 1;
    char *text = malloc(room);
    if (text)
        wh_narrow(wide, text, room);
    return text;
}

static const wchar_t *after(const wchar_t *text, const wchar_t *prefix)
{
    return wcsncmp(text, prefix, wcslen(prefix)) == 0 ? text + wcslen(prefix) : NULL;
}

bool wh_is_device_path(const wh_wide_path *wide)
{
    return after(wide->text, DEVICE);
}

/* Windows would take "report\aux.png" for a port, and "a:b" for a hidden stream of the file "a". */
bool wh_widen_path(const char *path, wh_wide_path *wide)
{
    if (!*path)
        return wh_failed(ENOENT);
    const char *names = path + wh_root_length(path);
    if (strpbrk(names, "<>:\"|?*"))
        return wh_failed(WH_ERRNO_BAD_NAME);
    wchar_t given[WH_PATH_SIZE], full[WH_PATH_SIZE];
    if (!wh_widen(strcmp(path, "/dev/null") == 0 ? "NUL" : path, given, WH_PATH_SIZE))
        return false;
    const DWORD length = GetFullPathNameW(given, WH_PATH_SIZE, full, NULL);
    if (!wh_succeeded(length > 0))
        return false;
    if (length >= WH_PATH_SIZE)
        return wh_failed(ENAMETOOLONG);
    if (after(full, DEVICE) && !after(given, DEVICE) && _wcsicmp(given, L"NUL") != 0)
        return wh_failed(WH_ERRNO_DEVICE_NAME);

    const bool complete = after(full, DEVICE) || after(full, EXTENDED);
    const wchar_t *server = complete ? NULL : after(full, SHARE);
    wcscpy(wide->text, complete ? L"" : server ? EXTENDED_SHARE : EXTENDED);
    wcscat(wide->text, server ? server : full);
    return true;
}

bool wh_narrow_path(const wchar_t *wide, char path[WH_PATH_SIZE])
{
    const wchar_t *server = after(wide, EXTENDED_SHARE), *drive = after(wide, EXTENDED);
    const size_t start = server ? strlen(strcpy(path, "//")) : 0;
    if (!wh_narrow(server ? server : drive ? drive : wide, path + start, WH_PATH_SIZE - start))
        return false;
    wh_use_slashes(path);
    return true;
}
