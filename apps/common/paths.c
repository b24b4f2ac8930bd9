#include "common/paths.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "common/failure.h"
#include "whorl/files.h"

file_identity identify_file(const char *path)
{
    file_identity identity = {""};
    struct stat about;
    if (stat(path, &about) == 0)
        snprintf(identity.text, sizeof identity.text, "%jx:%jx", (uintmax_t)about.st_dev,
                 (uintmax_t)about.st_ino);
    return identity;
}

bool is_same_file(const char *a, const char *b)
{
    const file_identity first = identify_file(a);
    const file_identity second = identify_file(b);
    return first.text[0] && strcmp(first.text, second.text) == 0;
}

bool is_regular_file(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

bool is_folder(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

bool is_standard_output(const char *path)
{
    return is_same_file(path, "/dev/stdout");
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) : 0;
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
    return is_folder(path) || mkdir(path, S_IRWXU) == 0;
}

whorl_status make_folders(const char *path, whorl_error *error)
{
    char part[PATH_MAX];
    errno = ENAMETOOLONG;
    bool made = snprintf(part, sizeof part, "%s/", path) < PATH_MAX;
    for (char *slash = strchr(part + 1, '/'); made && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        made = make_folder(part);
        *slash = '/';
    }
    if (!made)
        return fail(error, WHORL_ERR_IO, "%s: cannot make the folder: %s", path, strerror(errno));
    return WHORL_OK;
}
