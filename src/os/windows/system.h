/* What the files of the Windows port share. Text is UTF-8 on this side of it and UTF-16 on the
 * other. After a failure errno says why, as elsewhere. */
#ifndef WH_OS_WINDOWS_SYSTEM_H
#define WH_OS_WINDOWS_SYSTEM_H

#include <errno.h>
#include <windows.h>

#include "os/port.h"

/* Causes that POSIX lacks, under numbers that mean nothing else here. strerror knows them. */
enum {
    WH_ERRNO_IN_USE = EBUSY,
    WH_ERRNO_BAD_NAME = EILSEQ,
    WH_ERRNO_DEVICE_NAME = ENODEV,
};

/* errors.c */

/* The errno value for GetLastError. */
int wh_last_cause(void);

/* Sets errno and gives false. */
static inline bool wh_failed(int cause)
{
    errno = cause;
    return false;
}

/* Gives what a call to the system gave, having set errno if that was a failure. */
static inline bool wh_succeeded(BOOL result)
{
    return result || wh_failed(wh_last_cause());
}

const char *wh_cause_text(int cause);

/* wide.c */

/* `room` counts the zero at the end. */
bool wh_widen(const char *text, wchar_t *wide, size_t room);
bool wh_narrow(const wchar_t *wide, char *text, size_t room);

/* For the caller to free. */
char *wh_narrow_copy(const wchar_t *wide);

/* From the root, with the prefix that lifts the limit of 260 characters. */
typedef struct wh_wide_path {
    wchar_t text[WH_PATH_SIZE + sizeof "\\\\?\\UNC"];
} wh_wide_path;

bool wh_widen_path(const char *path, wh_wide_path *wide);
bool wh_is_device_path(const wh_wide_path *wide);

/* The other way: with slashes, and without the prefix. */
bool wh_narrow_path(const wchar_t *wide, char path[WH_PATH_SIZE]);

/* access.c */

/* Lets in this user, and those whom no list keeps out: the system and its administrators. */
typedef struct wh_private_access {
    SECURITY_ATTRIBUTES attributes;
    SECURITY_DESCRIPTOR descriptor;
    union {
        ACL list;
        DWORD room[128];
    };
} wh_private_access;

/* A folder passes its list on to whatever is made in it. */
bool wh_private_access_init(wh_private_access *access, bool for_folder);

bool wh_is_owner(HANDLE file);

/* Gives a file the access list of another. It does what it can. */
void wh_access_copy(const char *path, const char *old_path);

/* handle.c */

enum {
    WH_SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    WH_THE_NAME_ITSELF = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT,
    WH_NO_PLAIN_FILE = FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT,
};

typedef struct wh_opening {
    DWORD access;
    DWORD creation; /* OPEN_EXISTING if 0. A new file is private */
    DWORD flags;
    DWORD denied; /* what others may not do meanwhile, as FILE_SHARE_ bits */
} wh_opening;

/* NULL after a failure. "/dev/stdin", "/dev/stdout" and "/dev/null" mean what they do on Linux. */
HANDLE wh_open(const char *path, wh_opening how);

/* STD_INPUT_HANDLE and the like for those names, and otherwise 0. */
DWORD wh_standard_stream(const char *path);

/* Accepts NULL, and leaves errno alone. */
void wh_close(HANDLE file);

/* Takes over `file`, which may be NULL. `mode` is as for fopen. */
FILE *wh_stream_on(HANDLE file, const char *mode);

/* A new private file, with other letters in place of the "XXXXXX" that ends `path`. */
HANDLE wh_open_unique(char *path, wh_opening how);

/* A private file that goes when it is closed, or when the process ends. */
HANDLE wh_open_nameless(void);

/* Fills the "XXXXXX" that ends `path`. */
bool wh_choose_letters(char *path);

bool wh_write_all(HANDLE file, const wh_span *parts, size_t part_count);

/* names.c */

/* A new name beside `path`, of the kind that wh_is_unfinished_file knows. */
bool wh_name_unfinished(const char *path, char name[WH_PATH_SIZE]);

/* Each frees the name at once, even if the file that had it is open or mapped. */
bool wh_replace(const char *from, const char *to);
bool wh_delete(const char *path);

/* It must be empty. */
bool wh_delete_folder(const char *path);

/* wipe.c */

/* Deletes an unfinished file. If wh_wipe_prepare made it, it is wiped first. */
bool wh_delete_unfinished(const char *path);

#endif
