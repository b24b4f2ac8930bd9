#include "common/paths.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "common/failure.h"
#include "os/durable.h"
#include "os/folder.h"
#include "whorl/files.h"

file_identity identify_file(const char *path)
{
    file_identity identity = {""};
    const wh_file_id id = wh_file_identify(path);
    if (id.device || id.number)
        snprintf(identity.text, sizeof identity.text, "%jx:%jx", (uintmax_t)id.device,
                 (uintmax_t)id.number);
    return identity;
}

bool is_same_file(const char *a, const char *b)
{
    const file_identity first = identify_file(a);
    const file_identity second = identify_file(b);
    return first.text[0] && strcmp(first.text, second.text) == 0;
}

bool is_standard_output(const char *path)
{
    return is_same_file(path, "/dev/stdout");
}

size_t folder_length(const char *path)
{
    const size_t with_separator = (size_t)(wh_file_name(path) - path);
    return with_separator && strchr(WH_SEPARATORS, path[with_separator - 1]) ? with_separator - 1
                                                                             : with_separator;
}

whorl_status check_not_input(const char *output_path, const char *input_path, whorl_error *error)
{
    if (output_path && input_path && is_same_file(output_path, input_path))
        return fail_usage(error, "%s: is an input, and will not be overwritten", output_path);
    return WHORL_OK;
}

whorl_status check_overwrite(const char *output_path, bool allowed, whorl_error *error)
{
    if (!output_path || allowed)
        return WHORL_OK;
    const whorl_status status = whorl_check_overwrite(output_path, error);
    if (status != WHORL_OK)
        describe(error, status, "%s; choose another name, or give --overwrite", error->message);
    return status;
}

static bool make_folder(const char *path)
{
    return wh_is_folder(path) ||
           (wh_folder_create_unsynced(path, NULL) == WHORL_OK && wh_is_folder(path));
}

whorl_status make_folders(const char *path, whorl_error *error)
{
    char part[WH_PATH_SIZE];
    errno = ENAMETOOLONG;
    bool made = snprintf(part, sizeof part, "%s/", path) < WH_PATH_SIZE;
    wh_use_slashes(part);
    for (char *slash = strchr(part + wh_root_length(part), '/'); made && slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        made = make_folder(part);
        *slash = '/';
    }
    if (!made)
        return fail(error, WHORL_ERR_IO, "%s: cannot make the folder: %s", path, strerror(errno));
    return WHORL_OK;
}
