#include <winsock2.h>

#include "base/error.h"
#include "base/numeric.h"
#include "os/windows/system.h"

/* The words are glibc's, where it has the cause. */
static const struct {
    int cause;
    const char *text;
    DWORD codes[8];
} CAUSES[] = {
    {ENOENT,
     "No such file or directory",
     {ERROR_FILE_NOT_FOUND, ERROR_PATH_NOT_FOUND, ERROR_INVALID_DRIVE, ERROR_BAD_NETPATH,
      ERROR_BAD_NET_NAME, ERROR_DELETE_PENDING}},
    {EACCES,
     "Permission denied",
     {ERROR_ACCESS_DENIED, ERROR_NETWORK_ACCESS_DENIED, ERROR_PRIVILEGE_NOT_HELD,
      ERROR_LOGON_FAILURE, WSAEACCES}},
    {WH_ERRNO_IN_USE,
     "Another program has it open",
     {ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION, ERROR_USER_MAPPED_FILE}},
    {WH_ERRNO_BAD_NAME,
     "Windows allows no such name",
     {ERROR_INVALID_NAME, ERROR_BAD_PATHNAME, ERROR_NO_UNICODE_TRANSLATION}},
    {WH_ERRNO_DEVICE_NAME, "Windows reserves that name for a device", {0}},
    {EEXIST, "File exists", {ERROR_FILE_EXISTS, ERROR_ALREADY_EXISTS}},
    {ENOTDIR, "Not a directory", {ERROR_DIRECTORY}},
    {EISDIR, "Is a directory", {0}},
    {ENOTEMPTY, "Directory not empty", {ERROR_DIR_NOT_EMPTY}},
    {ENAMETOOLONG, "File name too long", {ERROR_FILENAME_EXCED_RANGE, ERROR_INSUFFICIENT_BUFFER}},
    {ELOOP, "Too many levels of symbolic links", {ERROR_CANT_RESOLVE_FILENAME}},
    {ENOSPC, "No space left on device", {ERROR_DISK_FULL, ERROR_HANDLE_DISK_FULL}},
    {EFBIG, "File too large", {ERROR_FILE_TOO_LARGE}},
    {EROFS, "Read-only file system", {ERROR_WRITE_PROTECT}},
    {ENXIO, "The drive is not ready", {ERROR_NOT_READY}},
    {ENOMEM,
     "Cannot allocate memory",
     {ERROR_NOT_ENOUGH_MEMORY, ERROR_OUTOFMEMORY, ERROR_COMMITMENT_LIMIT}},
    {EMFILE, "Too many open files", {ERROR_TOO_MANY_OPEN_FILES, WSAEMFILE}},
    {EPIPE, "Broken pipe", {ERROR_BROKEN_PIPE, ERROR_NO_DATA}},
    {ENOEXEC, "Exec format error", {ERROR_BAD_EXE_FORMAT, ERROR_EXE_MACHINE_TYPE_MISMATCH}},
    {ENOTSUP, "Operation not supported", {ERROR_NOT_SUPPORTED, ERROR_INVALID_FUNCTION}},
    {EINVAL, "Invalid argument", {ERROR_INVALID_PARAMETER}},
    {EBADF, "Bad file descriptor", {ERROR_INVALID_HANDLE}},
    {EADDRINUSE, "Address already in use", {WSAEADDRINUSE}},
    {EADDRNOTAVAIL, "Cannot assign requested address", {WSAEADDRNOTAVAIL}},
};

int wh_last_cause(void)
{
    const DWORD code = GetLastError();
    for (size_t i = 0; i < WH_COUNT(CAUSES); i++)
        for (const DWORD *known = CAUSES[i].codes; *known; known++)
            if (*known == code)
                return CAUSES[i].cause;
    return EIO;
}

const char *wh_cause_text(int cause)
{
    for (size_t i = 0; i < WH_COUNT(CAUSES); i++)
        if (CAUSES[i].cause == cause)
            return CAUSES[i].text;
    return "Input/output error";
}

whorl_status wh_fail_system(whorl_error *error, const char *path, const char *verb)
{
    const int cause = errno;
    const whorl_status status = cause == ENOENT ? WHORL_ERR_NOT_FOUND : WHORL_ERR_IO;
    wh_describe(error, status, "cannot %s: %s", verb, wh_cause_text(cause));
    wh_error_prefix(error, status, path);
    errno = cause;
    return status;
}
