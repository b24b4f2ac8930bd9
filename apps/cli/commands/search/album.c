#include "commands/search/album.h"

#include <stdio.h>
#include <strings.h>

#include "common/failure.h"
#include "common/paths.h"

enum {
    MAX_STEM = 200 /* leaves room in a file name for a number and the extension */
};

whorl_status album_keep(album *pages, const char *path, whorl_error *error)
{
    const file_identity identity = identify_file(path);
    if (identity.text[0] && json_object_set_new(pages->taken, identity.text, json_true()) != 0)
        return fail_memory(error);
    return WHORL_OK;
}

static bool is_taken(const album *pages, const char *path)
{
    const file_identity identity = identify_file(path);
    return json_object_get(pages->taken, identity.text) != NULL;
}

whorl_status album_spare(album *pages, const char *path, whorl_error *error)
{
    if (!pages->target || !path)
        return WHORL_OK;
    if (!pages->is_folder)
        TRY(check_not_input(pages->target, path, error));
    return album_keep(pages, path, error);
}

whorl_status album_open(album *pages, flag which, const char *target, const char *extension,
                        const whorl_file_list *files, whorl_error *error)
{
    const char *given = strrchr(target, '.');
    const size_t count = whorl_file_list_count(files);
    *pages = (album){
        .target = target,
        .extension = extension,
        .is_folder = !given || strcasecmp(given, extension) != 0,
        .taken = json_object(),
    };
    if (!pages->is_folder && count > 1)
        return fail_usage(error, "%s must name a folder for %zu probes", flag_specs[which].name,
                          count);
    for (size_t i = 0; i < count; i++)
        TRY(album_spare(pages, whorl_file_list_at(files, i)->path, error));
    return WHORL_OK;
}

whorl_status album_protect(album *pages, bool overwrite, whorl_error *error)
{
    pages->overwrite = overwrite;
    return check_overwrite(pages->is_folder ? NULL : pages->target, overwrite, error);
}

void album_close(album *pages)
{
    json_decref(pages->taken);
}

/* `number` tells apart files that would have one name; 0 leaves it out. */
static whorl_status spell_path(album *pages, const char *name, size_t number, whorl_error *error)
{
    char suffix[32] = "";
    if (number)
        snprintf(suffix, sizeof suffix, "-%zu", number);
    char stem[MAX_STEM];
    snprintf(stem, sizeof stem, "%s", name);
    for (char *slash = strchr(stem, '/'); slash; slash = strchr(slash, '/'))
        *slash = '_';

    const char *target = pages->target;
    const int base = (int)(strlen(target) - strlen(pages->extension));
    const int length =
        pages->is_folder
            ? snprintf(pages->path, PATH_MAX, "%s/%s%s%s", target, stem, suffix, pages->extension)
            : snprintf(pages->path, PATH_MAX, "%.*s%s%s", base, target, suffix, target + base);
    return length < PATH_MAX ? WHORL_OK
                             : fail(error, WHORL_ERR_LIMIT, "%s: the path is too long", target);
}

whorl_status album_next_path(album *pages, const char *name, whorl_error *error)
{
    if (pages->is_folder)
        TRY(make_folders(pages->target, error));
    TRY(spell_path(pages, name, 0, error));
    for (size_t number = ++pages->count; is_taken(pages, pages->path); number++)
        TRY(spell_path(pages, name, number, error));
    return check_overwrite(pages->path, pages->overwrite, error);
}
