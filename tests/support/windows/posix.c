#include "os/windows/system.h"

#include "os/durable.h"
#include "support/windows/posix.h"

int test_access(const char *path)
{
    return wh_path_exists(path) ? 0 : -1;
}

int test_link(const char *old, const char *new)
{
    wh_wide_path from, to;
    return wh_widen_path(old, &from) && wh_widen_path(new, &to) &&
                   CreateHardLinkW(to.text, from.text, NULL)
               ? 0
               : -1;
}

int test_mkdir(const char *path)
{
    return !wh_path_exists(path) && wh_folder_create_unsynced(path, NULL) == WHORL_OK ? 0 : -1;
}

int test_truncate(const char *path, long long size)
{
    HANDLE file = wh_open(path, (wh_opening){.access = GENERIC_WRITE});
    const bool cut = file &&
                     SetFilePointerEx(file, (LARGE_INTEGER){.QuadPart = size}, NULL, FILE_BEGIN) &&
                     SetEndOfFile(file);
    wh_close(file);
    return cut ? 0 : -1;
}

int test_setenv(const char *name, const char *value)
{
    wchar_t wide_name[WH_MAX_NAME], wide_value[WH_PATH_SIZE];
    const bool set = wh_widen(name, wide_name, WH_MAX_NAME) &&
                     wh_widen(value, wide_value, WH_PATH_SIZE) &&
                     SetEnvironmentVariableW(wide_name, wide_value);
    return set ? 0 : -1;
}

int test_rand(unsigned *seed)
{
    *seed = *seed * 1103515245 + 12345;
    return (int)((*seed ^ *seed >> 16) & INT_MAX);
}
