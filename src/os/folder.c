#include "os/folder.h"

#include <errno.h>

#include "os/port.h"

typedef struct listing {
    wh_name_visitor *visit;
    void *user;
    whorl_error *error;
    whorl_status status;
} listing;

static bool pass_name(void *user, const char *name, bool is_file)
{
    (void)is_file;
    listing *list = user;
    list->status = list->visit(list->user, name, list->error);
    return list->status == WHORL_OK;
}

whorl_status wh_folder_list(const char *path, wh_name_visitor *visit_name, void *user,
                            whorl_error *error)
{
    listing list = {visit_name, user, error, WHORL_OK};
    return wh_folder_scan(path, pass_name, &list) ? list.status
                                                  : wh_fail_system(error, path, "open");
}

static bool note_use(void *user, const char *name, bool is_file)
{
    (void)is_file;
    wh_folder_state *state = user;
    *state = wh_is_dots(name) ? WH_FOLDER_VACANT : WH_FOLDER_IN_USE;
    return *state == WH_FOLDER_VACANT;
}

whorl_status wh_folder_examine(const char *path, wh_folder_state *state, whorl_error *error)
{
    *state = WH_FOLDER_VACANT;
    if (wh_folder_scan(path, note_use, state) || errno == ENOENT)
        return WHORL_OK;
    if (errno != ENOTDIR)
        return wh_fail_system(error, path, "open");
    *state = WH_NOT_A_FOLDER;
    return WHORL_OK;
}

bool wh_path_exists(const char *path)
{
    return wh_path_examine(path).kind != WH_PATH_UNKNOWN;
}

bool wh_is_folder(const char *path)
{
    return wh_path_examine(path).kind == WH_PATH_FOLDER;
}

bool wh_is_regular_file(const char *path)
{
    return wh_path_examine(path).kind == WH_PATH_FILE;
}

wh_file_id wh_file_identify(const char *path)
{
    return wh_path_examine(path).id;
}

wh_file_version wh_file_version_of(const char *path)
{
    return wh_path_examine(path).version;
}

size_t wh_regular_size(const char *path)
{
    const wh_path_facts found = wh_path_examine(path);
    return found.kind == WH_PATH_FILE ? (size_t)found.version.size : 0;
}
