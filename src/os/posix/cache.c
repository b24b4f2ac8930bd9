/* An entry is named by its key's hash. It holds a header, and then the result. */
#include "os/cache.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "os/durable.h"

enum {
    MAX_ENTRY_SIZE = 64 << 20,
    FOLDER_SIZE = PATH_MAX - 64, /* leaves room for an entry's name */
};

typedef struct header {
    char magic[8]; /* ends in the layout's version */
    XXH128_hash_t key, result;
} header;

static header header_of(wh_span key, wh_span result)
{
    return (header){"WHCACHE1", XXH3_128bits(key.data, key.size),
                    XXH3_128bits(result.data, result.size)};
}

/* Entries are run as code, so nobody else may have been able to write them. */
static bool is_own(const char *path, mode_t kind)
{
    struct stat found;
    return stat(path, &found) == 0 && (found.st_mode & S_IFMT) == kind &&
           found.st_uid == geteuid() && !(found.st_mode & (S_IWGRP | S_IWOTH));
}

static bool find_folder(bool create, char folder[FOLDER_SIZE])
{
    const char *chosen = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    const bool is_chosen = chosen && chosen[0] == '/';
    if (!is_chosen && !(home && home[0] == '/'))
        return false;
    char base[FOLDER_SIZE - sizeof "/whorl"];
    if ((size_t)snprintf(base, sizeof base, "%s%s", is_chosen ? chosen : home,
                         is_chosen ? "" : "/.cache") >= sizeof base)
        return false;
    snprintf(folder, FOLDER_SIZE, "%s/whorl", base);
    if (create && wh_folder_create_unsynced(base, NULL) == WHORL_OK)
        wh_folder_create_unsynced(folder, NULL);
    return is_own(folder, S_IFDIR);
}

static void name_entry(const char folder[FOLDER_SIZE], wh_span key, char path[PATH_MAX])
{
    const XXH128_hash_t hash = XXH3_128bits(key.data, key.size);
    snprintf(path, PATH_MAX, "%s/%016" PRIx64 "%016" PRIx64, folder, hash.high64, hash.low64);
}

bool wh_cache_load(wh_span key, whorl_bytes *result)
{
    *result = (whorl_bytes){0};
    char folder[FOLDER_SIZE], path[PATH_MAX];
    if (!find_folder(false, folder))
        return false;
    name_entry(folder, key, path);
    if (!is_own(path, S_IFREG) || wh_file_read(path, MAX_ENTRY_SIZE, result, NULL) != WHORL_OK)
        return false;
    if (result->size > sizeof(header)) {
        const wh_span kept = {result->data + sizeof(header), result->size - sizeof(header)};
        const header expected = header_of(key, kept);
        if (memcmp(result->data, &expected, sizeof expected) == 0) {
            memmove(result->data, kept.data, kept.size);
            result->size = kept.size;
            return true;
        }
    }
    whorl_bytes_free(result);
    return false;
}

void wh_cache_store(wh_span key, wh_span result)
{
    char folder[FOLDER_SIZE], path[PATH_MAX];
    if (!find_folder(true, folder))
        return;
    wh_folder_tidy(folder);
    name_entry(folder, key, path);
    const header head = header_of(key, result);
    wh_file_write(path, (wh_span[]){{&head, sizeof head}, result}, 2, WH_FILE_PRIVATE, NULL);
}
