#include "cli/commands/search/output_names.h"

#include <stdio.h>

#include "base/chars.h"
#include "common/failure.h"
#include "common/paths.h"
#include "os/folder.h"

enum {
    MAX_STEM = 200 /* leaves room in a file name for a number and the extension */
};

whorl_status output_names_keep(output_names *names, const char *path, whorl_error *error)
{
    const file_identity identity = identify_file(path);
    if (identity.text[0] && json_object_set_new(names->taken, identity.text, json_true()) != 0)
        return fail_memory(error);
    return WHORL_OK;
}

static bool is_taken(const output_names *names, const char *path)
{
    const file_identity identity = identify_file(path);
    return json_object_get(names->taken, identity.text) != NULL;
}

whorl_status output_names_spare(output_names *names, const char *path, whorl_error *error)
{
    if (!names->target || !path)
        return WHORL_OK;
    if (!names->is_folder)
        TRY(check_not_input(names->target, path, error));
    return output_names_keep(names, path, error);
}

whorl_status output_names_open(output_names *names, flag which, const char *target,
                               const char *extension, const whorl_file_list *files,
                               whorl_error *error)
{
    const char *given = strrchr(target, '.');
    const size_t count = whorl_file_list_count(files);
    *names = (output_names){
        .target = target,
        .extension = extension,
        .is_folder = !given || !wh_same_caseless(given, extension),
        .taken = json_object(),
    };
    if (!names->is_folder && count > 1)
        return fail_usage(error, "%s must name a folder for %zu probes", flag_specs[which].name,
                          count);
    for (size_t i = 0; i < count; i++)
        TRY(output_names_spare(names, whorl_file_list_at(files, i)->path, error));
    return WHORL_OK;
}

whorl_status output_names_protect(output_names *names, bool overwrite, whorl_error *error)
{
    names->overwrite = overwrite;
    return check_overwrite(names->is_folder ? NULL : names->target, overwrite, error);
}

void output_names_close(output_names *names)
{
    json_decref(names->taken);
}

/* `number` tells apart files that would have one name; 0 leaves it out. */
static whorl_status spell_path(output_names *names, const char *name, size_t number,
                               whorl_error *error)
{
    char suffix[32] = "";
    if (number)
        snprintf(suffix, sizeof suffix, "-%zu", number);
    char stem[MAX_STEM];
    snprintf(stem, sizeof stem, "%s", name);
    wh_mend_name(stem);

    const char *target = names->target;
    const int base = (int)(strlen(target) - strlen(names->extension));
    const int length = names->is_folder ? snprintf(names->path, WH_PATH_SIZE, "%s/%s%s%s", target,
                                                   stem, suffix, names->extension)
                                        : snprintf(names->path, WH_PATH_SIZE, "%.*s%s%s", base,
                                                   target, suffix, target + base);
    return length < WH_PATH_SIZE ? WHORL_OK
                                 : fail(error, WHORL_ERR_LIMIT, "%s: the path is too long", target);
}

whorl_status output_names_next_path(output_names *names, const char *name, whorl_error *error)
{
    if (names->is_folder)
        TRY(make_folders(names->target, error));
    TRY(spell_path(names, name, 0, error));
    for (size_t number = ++names->count; is_taken(names, names->path); number++)
        TRY(spell_path(names, name, number, error));
    return check_overwrite(names->path, names->overwrite, error);
}
