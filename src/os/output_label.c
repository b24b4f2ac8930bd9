/* The label is an extended attribute. FAT and NFS 3 have none, so there it is a hidden file. */
#include "os/output_label.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <xxhash.h>

#define ATTRIBUTE "user.whorl.output"

enum {
    LABEL_SIZE = 16
};

typedef struct label {
    char hex[LABEL_SIZE + 1];
} label;

static label label_of(const wh_span *parts, size_t part_count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < part_count; i++)
        hash = XXH3_64bits_withSeed(parts[i].data, parts[i].size, hash);
    label made;
    snprintf(made.hex, sizeof made.hex, "%016" PRIx64, hash);
    return made;
}

/* ".NAME.whorl", beside the file that a link leads to. */
static bool name_label_file(const char *path, char name[PATH_MAX])
{
    char real[PATH_MAX];
    if (realpath(path, real))
        path = real;
    const char *slash = strrchr(path, '/');
    const int folder = slash ? (int)(slash - path) + 1 : 0;
    return snprintf(name, PATH_MAX, "%.*s.%s.whorl", folder, path, path + folder) < PATH_MAX;
}

void wh_label_output(int file, const char *path, const wh_span *parts, size_t part_count)
{
    const label made = label_of(parts, part_count);
    if (fsetxattr(file, ATTRIBUTE, made.hex, LABEL_SIZE, 0) == 0 || errno != ENOTSUP)
        return;
    /* Text is replaced whoever wrote it, and so is not worth a second file. */
    const bool binary = part_count && parts->size && memchr(parts->data, 0, parts->size);
    char name[PATH_MAX];
    if (binary && name_label_file(path, name))
        wh_file_write(name, &(wh_span){made.hex, LABEL_SIZE}, 1, WH_FILE_PRIVATE, NULL);
}

bool wh_is_own_output(const char *path, wh_span content)
{
    label found = {""};
    char name[PATH_MAX];
    whorl_bytes stored = {0};
    if (getxattr(path, ATTRIBUTE, found.hex, LABEL_SIZE) < 0 && name_label_file(path, name) &&
        wh_file_read(name, LABEL_SIZE, &stored, NULL) == WHORL_OK && stored.size)
        memcpy(found.hex, stored.data, stored.size);
    whorl_bytes_free(&stored);
    return found.hex[0] && strcmp(found.hex, label_of(&content, 1).hex) == 0;
}
