#include "os/windows/system.h"

#include <inttypes.h>
#include <sddl.h>
#include <wchar.h>

enum {
    TICKS_PER_SECOND = 10000000,
    NANOSECONDS_PER_TICK = 100,
};

static HANDLE open_to_examine(const char *path)
{
    return wh_open(path, (wh_opening){FILE_READ_ATTRIBUTES, .flags = FILE_FLAG_BACKUP_SEMANTICS});
}

static wh_path_facts examine_on_disk(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO times;
    if (!wh_succeeded(GetFileInformationByHandle(file, &about) &&
                      GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times)))
        return (wh_path_facts){0};
    const uint64_t number = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow;
    /* FAT keeps only the time of the last write. */
    const uint64_t changed =
        (uint64_t)(times.ChangeTime.QuadPart ? times.ChangeTime : times.LastWriteTime).QuadPart;
    return (wh_path_facts){
        .kind = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? WH_PATH_FOLDER : WH_PATH_FILE,
        .id = {about.dwVolumeSerialNumber, number},
        .version = {number, (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
                    changed / TICKS_PER_SECOND, changed % TICKS_PER_SECOND * NANOSECONDS_PER_TICK},
    };
}

wh_path_facts wh_path_examine(const char *path)
{
    const wh_path_facts other = {WH_PATH_OTHER, .id.number = wh_standard_stream(path)};
    wh_wide_path wide;
    if (wh_widen_path(path, &wide) && wh_is_device_path(&wide))
        return other; /* opening a named pipe would use it up */
    HANDLE file = open_to_examine(path);
    if (!file)
        return (wh_path_facts){0};
    const wh_path_facts found = GetFileType(file) == FILE_TYPE_DISK ? examine_on_disk(file) : other;
    wh_close(file);
    return found;
}

bool wh_name_is_taken(const char *path)
{
    wh_wide_path wide;
    return wh_widen_path(path, &wide) && GetFileAttributesW(wide.text) != INVALID_FILE_ATTRIBUTES;
}

bool wh_is_own_folder(const char *path)
{
    BY_HANDLE_FILE_INFORMATION about;
    HANDLE folder = wh_open(
        path, (wh_opening){READ_CONTROL | FILE_READ_ATTRIBUTES, .flags = WH_THE_NAME_ITSELF});
    const bool own = folder && GetFileInformationByHandle(folder, &about) &&
                     (about.dwFileAttributes & WH_NO_PLAIN_FILE) == FILE_ATTRIBUTE_DIRECTORY &&
                     wh_is_owner(folder);
    wh_close(folder);
    return own;
}

bool wh_folder_scan(const char *path, wh_entry_visitor *visit, void *user)
{
    const wh_path_kind kind = wh_path_examine(path).kind;
    wh_wide_path pattern;
    if (kind == WH_PATH_UNKNOWN || !wh_widen_path(path, &pattern))
        return false;
    if (kind != WH_PATH_FOLDER)
        return wh_failed(ENOTDIR);
    wcscat(pattern.text, pattern.text[wcslen(pattern.text) - 1] == L'\\' ? L"*" : L"\\*");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileExW(pattern.text, FindExInfoBasic, &entry, FindExSearchNameMatch,
                                     NULL, FIND_FIRST_EX_LARGE_FETCH);
    if (search == INVALID_HANDLE_VALUE) /* an empty drive has not even the dots */
        return wh_succeeded(GetLastError() == ERROR_FILE_NOT_FOUND);
    char name[3 * MAX_PATH];
    DWORD ending = ERROR_NO_MORE_FILES;
    while (wh_narrow(entry.cFileName, name, sizeof name) &&
           visit(user, name, !(entry.dwFileAttributes & WH_NO_PLAIN_FILE))) {
        if (!FindNextFileW(search, &entry)) {
            ending = GetLastError();
            break;
        }
    }
    FindClose(search);
    SetLastError(ending);
    return wh_succeeded(ending == ERROR_NO_MORE_FILES);
}

whorl_status wh_path_check_readable(const char *path, whorl_error *error)
{
    if (wh_path_examine(path).kind == WH_PATH_OTHER)
        return WHORL_OK;
    HANDLE file = wh_open(path, (wh_opening){GENERIC_READ, .flags = FILE_FLAG_BACKUP_SEMANTICS});
    wh_close(file);
    return file ? WHORL_OK : wh_fail_system(error, path, "open");
}

/* Some drivers cannot tell a file's final path, and then its links stay. */
bool wh_path_resolve(const char *path, char real[WH_PATH_SIZE])
{
    HANDLE file = wh_path_examine(path).kind == WH_PATH_OTHER ? NULL : open_to_examine(path);
    if (!file)
        return false;
    wh_wide_path wide;
    const DWORD length = GetFinalPathNameByHandleW(file, wide.text, WH_PATH_SIZE, 0);
    wh_close(file);
    return ((length > 0 && length < WH_PATH_SIZE) || wh_widen_path(path, &wide)) &&
           wh_narrow_path(wide.text, real);
}

const char *wh_path_absolute(const char *path, char buffer[WH_ABSOLUTE_PATH_SIZE])
{
    wh_wide_path wide;
    return wh_widen_path(path, &wide) && wh_narrow_path(wide.text, buffer) ? buffer : path;
}

const char *wh_path_literal(const char *path, char buffer[WH_ABSOLUTE_PATH_SIZE])
{
    wh_wide_path wide;
    return wh_widen_path(path, &wide) && wh_narrow(wide.text, buffer, WH_ABSOLUTE_PATH_SIZE)
               ? buffer
               : path;
}

const char *wh_path_folded(const char *path, char buffer[WH_PATH_SIZE])
{
    wchar_t wide[WH_PATH_SIZE];
    const bool folded = wh_widen(path, wide, WH_PATH_SIZE) &&
                        LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, wide, -1, wide,
                                      WH_PATH_SIZE, NULL, NULL, 0) &&
                        wh_narrow(wide, buffer, WH_PATH_SIZE);
    return folded ? buffer : path;
}

const char *wh_temporary_folder(char buffer[WH_PATH_SIZE])
{
    wchar_t wide[WH_PATH_SIZE];
    const DWORD length = GetTempPathW(WH_PATH_SIZE, wide);
    if (length == 0 || length >= WH_PATH_SIZE)
        return ".";
    wide[length - 1] = L'\0'; /* the separator */
    return wh_narrow_path(wide, buffer) ? buffer : ".";
}

/* A folder cannot be locked. So the lock is an event that is named after the folder, which exists
 * while any process on this machine has it open. */
typedef struct lock_name {
    char text[64];
} lock_name;

static lock_name name_lock(const char *path)
{
    char folder[WH_PATH_SIZE];
    const wh_file_id id = wh_file_identify(wh_folder_of(path, folder));
    lock_name name;
    snprintf(name.text, sizeof name.text, "Global\\whorl-folder-%" PRIx64 "-%" PRIx64, id.device,
             id.number);
    return name;
}

int wh_folder_lock(const char *path)
{
    static const char ANYONE_MAY_OPEN[] = "D:(A;;0x100000;;;WD)"; /* SYNCHRONIZE */
    SECURITY_ATTRIBUTES access = {.nLength = sizeof access};
    ConvertStringSecurityDescriptorToSecurityDescriptorA(ANYONE_MAY_OPEN, SDDL_REVISION_1,
                                                         &access.lpSecurityDescriptor, NULL);
    HANDLE event = CreateEventExA(&access, name_lock(path).text, 0, SYNCHRONIZE);
    LocalFree(access.lpSecurityDescriptor);
    return event ? HandleToLong(event) : -1;
}

void wh_folder_unlock(int lock)
{
    if (lock >= 0)
        wh_close(LongToHandle(lock));
}

bool wh_folder_is_locked(const char *path)
{
    HANDLE event = OpenEventA(SYNCHRONIZE, FALSE, name_lock(path).text);
    wh_close(event);
    return event;
}
