/* The label is an attribute of the file. FAT and NFS 3 keep none, so there it is a hidden file. */
#include "os/output_label.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#include "os/port.h"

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
static bool name_label_file(const char *path, char name[WH_PATH_SIZE])
{
    char real[WH_PATH_SIZE];
    if (wh_path_resolve(path, real))
        path = real;
    const int folder = (int)(wh_file_name(path) - path);
    return snprintf(name, WH_PATH_SIZE, "%.*s.%s.whorl", folder, path, path + folder) <
           WH_PATH_SIZE;
}

void wh_label_output(const char *written, const char *path, const wh_span *parts, size_t part_count)
{
    const label made = label_of(parts, part_count);
    if (wh_attribute_set(written, ATTRIBUTE, (wh_span){made.hex, LABEL_SIZE}) || errno != ENOTSUP)
        return;
    /* Text is replaced whoever wrote it, and so is not worth a second file. */
    const bool binary = part_count && parts->size && memchr(parts->data, 0, parts->size);
    char name[WH_PATH_SIZE];
    if (binary && name_label_file(path, name))
        wh_file_write(name, &(wh_span){made.hex, LABEL_SIZE}, 1, WH_FILE_PRIVATE, NULL);
}

bool wh_is_own_output(const char *path, wh_span content)
{
    label found = {""};
    char name[WH_PATH_SIZE];
    whorl_bytes stored = {0};
    if (!wh_attribute_get(path, ATTRIBUTE, found.hex, LABEL_SIZE) && name_label_file(path, name) &&
        wh_file_read(name, LABEL_SIZE, &stored, NULL) == WHORL_OK && stored.size)
        memcpy(found.hex, stored.data, stored.size);
    whorl_bytes_free(&stored);
    return found.hex[0] && strcmp(found.hex, label_of(&content, 1).hex) == 0;
}
