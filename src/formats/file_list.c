/* From the paths that a user gives to the files they stand for. */
#include <stdlib.h>
#include <string.h>

#include "base/chars.h"
#include "base/numeric.h"
#include "base/writer.h"
#include "os/folder.h"
#include "whorl/formats.h"

struct whorl_file_list {
    whorl_bytes text;
    size_t count;
    whorl_file files[];
};

typedef struct found_files {
    wh_writer text; /* for each file, its path and relative name as C strings, and in_folder */
    size_t count;
} found_files;

/* What operating systems leave in folders unasked. */
static const char *const LITTER[] = {
    "Thumbs.db", "ehthumbs.db", "desktop.ini",  "__MACOSX",
    "Icon\r",    "lost+found",  "$RECYCLE.BIN", "System Volume Information",
    "@eaDir",
};

static bool is_users_own(const char *name)
{
    return name[0] != '.' && !wh_listed_caseless(name, LITTER, WH_COUNT(LITTER));
}

static void note_file(void *user, const char *path, const char *below)
{
    found_files *found = user;
    const char *relative = below ? below : wh_file_name(path);
    wh_write_bytes(&found->text, path, strlen(path) + 1);
    wh_write_bytes(&found->text, relative, wh_stem_length(relative));
    wh_write_bytes(&found->text, "", 1);
    wh_write_be(&found->text, below != NULL, 1);
    found->count++;
}

static whorl_status make_list(found_files *found, whorl_file_list **result, whorl_error *error)
{
    whorl_file_list *list = NULL;
    if (!found->text.failed)
        list = malloc(sizeof *list + found->count * sizeof(whorl_file));
    if (!list)
        return wh_fail_memory(error);
    wh_writer_finish(&found->text, &list->text, error);
    list->count = found->count;
    const char *path = (const char *)list->text.data;
    for (size_t i = 0; i < list->count; i++) {
        const char *relative = path + strlen(path) + 1;
        const char *in_folder = relative + strlen(relative) + 1;
        list->files[i] = (whorl_file){path, wh_file_name(relative), relative, *in_folder};
        path = in_folder + 1;
    }
    *result = list;
    return WHORL_OK;
}

whorl_status whorl_list_files(const char *const *paths, size_t path_count, whorl_file_list **list,
                              whorl_error *error)
{
    *list = NULL;
    found_files found = {0};
    const wh_walker walker = {is_users_own, note_file, &found};
    whorl_status status = WHORL_OK;
    for (size_t i = 0; i < path_count && status == WHORL_OK; i++)
        status = wh_walk(paths[i], &walker, error);
    if (status == WHORL_OK)
        status = make_list(&found, list, error);
    wh_writer_discard(&found.text);
    return status;
}

void whorl_file_list_free(whorl_file_list *list)
{
    if (list)
        whorl_bytes_free(&list->text);
    free(list);
}

size_t whorl_file_list_count(const whorl_file_list *list)
{
    return list->count;
}

const whorl_file *whorl_file_list_at(const whorl_file_list *list, size_t number)
{
    return number < list->count ? &list->files[number] : NULL;
}
