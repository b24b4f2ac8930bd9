#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/writer.h"
#include "os/output_label.h"
#include "os/port.h"

enum {
    READ_CHUNK = 1 << 16,
    TEMPORARY_NAME_TRIES = 4096,
    OWNER_ONLY = S_IRUSR | S_IWUSR,
    MAX_ACL_SIZE = 4096,
};

whorl_status wh_fail_system(whorl_error *error, const char *path, const char *verb)
{
    const int number = errno;
    char cause[128] = "unknown cause";
    strerror_r(number, cause, sizeof cause);
    const whorl_status status = number == ENOENT ? WHORL_ERR_NOT_FOUND : WHORL_ERR_IO;
    return wh_error_prefix(error, wh_fail(error, status, "cannot %s: %s", verb, cause), path);
}

static whorl_status read_all(int file, const char *path, size_t limit, wh_writer *content,
                             whorl_error *error)
{
    struct stat status;
    if (fstat(file, &status) == 0 && (uint64_t)status.st_size > limit)
        return wh_fail_too_large(path, limit, error);

    uint8_t chunk[READ_CHUNK];
    while (!content->failed) {
        const ssize_t count = read(file, chunk, sizeof chunk);
        if (count == 0)
            break;
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return wh_fail_system(error, path, "read");
        if ((size_t)count > limit - content->size)
            return wh_fail_too_large(path, limit, error);
        wh_write_bytes(content, chunk, (size_t)count);
    }
    return WHORL_OK;
}

whorl_status wh_file_gather(const char *path, size_t limit, wh_writer *content, whorl_error *error)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return wh_fail_system(error, path, "open");
    const whorl_status status = read_all(file, path, limit, content, error);
    close(file);
    return status;
}

static bool write_all(int file, const wh_span *parts, size_t part_count)
{
    for (size_t i = 0; i < part_count; i++) {
        const uint8_t *data = parts[i].data;
        for (size_t done = 0; done < parts[i].size;) {
            const ssize_t count = write(file, data + done, parts[i].size - done);
            if (count < 0 && errno != EINTR)
                return false;
            done += count > 0 ? (size_t)count : 0;
        }
    }
    return true;
}

/* The length of the path's folder, its last slash included. */
static int folder_length(const char *path)
{
    return (int)(wh_file_name(path) - path);
}

/* Beside the target, since a rename cannot cross file systems. */
static int create_temporary(const char *path, char name[PATH_MAX])
{
    for (int attempt = 0; attempt < TEMPORARY_NAME_TRIES; attempt++) {
        if (snprintf(name, PATH_MAX, "%.*s.whorl-%ld-%d.tmp", folder_length(path), path,
                     (long)getpid(), attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            break;
        }
        const int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, OWNER_ONLY);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
    return -1;
}

/* Makes a rename survive a power cut. */
static bool sync_folder_of(const char *path)
{
    char name[WH_PATH_SIZE];
    const int folder = open(wh_folder_of(path, name), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return false;
    const bool synced = fsync(folder) == 0 || errno == EINVAL;
    close(folder);
    return synced;
}

static whorl_status write_in_place(const char *path, const wh_span *parts, size_t part_count,
                                   whorl_error *error)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, OWNER_ONLY);
    if (file < 0)
        return wh_fail_system(error, path, "write");
    const whorl_status status =
        write_all(file, parts, part_count) ? WHORL_OK : wh_fail_system(error, path, "write");
    struct stat about;
    if (status == WHORL_OK && fstat(file, &about) == 0 && S_ISREG(about.st_mode))
        wh_label_output(path, path, parts, part_count);
    close(file);
    return status;
}

static bool copy_access_list(int file, const char *old_path)
{
    static const char ACL[] = "system.posix_acl_access";
    char list[MAX_ACL_SIZE];
    const ssize_t size = getxattr(old_path, ACL, list, sizeof list);
    if (size >= 0)
        return fsetxattr(file, ACL, list, (size_t)size, 0) == 0;
    const bool had_none = errno == ENODATA || errno == ENOTSUP;
    fremovexattr(file, ACL); /* the folder's default */
    return had_none;
}

/* The group's bits would let in other people under another group or access list. */
static void inherit_access(int file, const char *old_path, const struct stat *old)
{
    const bool same_group =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    const bool same_people = same_group && copy_access_list(file, old_path);
    fchmod(file, old->st_mode & (S_IRWXU | S_IRWXO | (same_people ? S_IRWXG : 0)));
}

whorl_status wh_file_write(const char *path, const wh_span *parts, size_t part_count,
                           wh_file_care care, whorl_error *error)
{
    /* A rename would replace a link, pipe or device such as /dev/stdout, not write through it. */
    const bool evidence = care == WH_FILE_EVIDENCE;
    struct stat existing;
    const bool replaces = care == WH_FILE_ORDINARY && lstat(path, &existing) == 0;
    if (replaces && !S_ISREG(existing.st_mode))
        return write_in_place(path, parts, part_count, error);

    char temporary[PATH_MAX];
    const int file = create_temporary(path, temporary);
    if (file < 0)
        return wh_fail_system(error, path, "write");
    /* The lock keeps wh_folder_tidy away; the second descriptor holds it until after the rename. */
    flock(file, LOCK_EX | LOCK_NB);
    const int lock = fcntl(file, F_DUPFD_CLOEXEC, 0);
    bool written = write_all(file, parts, part_count) && (!evidence || fsync(file) == 0);
    if (written && care == WH_FILE_ORDINARY)
        wh_label_output(temporary, path, parts, part_count);
    if (written && replaces)
        inherit_access(file, path, &existing);
    written = close(file) == 0 && written;
    written = written && rename(temporary, path) == 0 && (!evidence || sync_folder_of(path));
    const whorl_status status = written ? WHORL_OK : wh_fail_system(error, path, "write");
    if (!written)
        unlink(temporary);
    if (lock >= 0)
        close(lock);
    return status;
}

whorl_status wh_file_map(const char *path, wh_mapping *mapping, whorl_error *error)
{
    *mapping = (wh_mapping){0};
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return wh_fail_system(error, path, "open");
    whorl_status status = WHORL_OK;
    struct stat about;
    if (fstat(file, &about) != 0) {
        status = wh_fail_system(error, path, "read");
    } else if (about.st_size > 0) {
        const void *data = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_SHARED, file, 0);
        if (data == MAP_FAILED)
            status = wh_fail_system(error, path, "map");
        else
            *mapping = (wh_mapping){.data = data, .size = (size_t)about.st_size};
    }
    close(file);
    return status;
}

void wh_file_unmap(wh_mapping *mapping)
{
    if (mapping->data)
        munmap((void *)mapping->data, mapping->size);
    *mapping = (wh_mapping){0};
}

FILE *wh_stream_of(wh_span bytes)
{
    return fmemopen((void *)bytes.data, bytes.size, "rb");
}

bool wh_attribute_set(const char *path, const char *name, wh_span value)
{
    return setxattr(path, name, value.data, value.size, 0) == 0;
}

bool wh_attribute_get(const char *path, const char *name, void *value, size_t size)
{
    return getxattr(path, name, value, size) >= 0;
}
