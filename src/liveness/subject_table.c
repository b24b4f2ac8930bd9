/* The table that says who is in each clip. */
#include <stdlib.h>

#include "base/arena.h"
#include "base/writer.h"
#include "formats/text/table.h"
#include "os/folder.h"
#include "whorl/liveness.h"

enum column {
    CLIP,
    PERSON,
    COLUMNS,
};

static const wh_table_form FORM = {
    .names = {[CLIP] = "clip", [PERSON] = "person"},
    .required = COLUMNS,
    .max_size = 64 << 20,
    .header = "clip,person",
    .remedy = "give each clip a row of its own",
};

struct whorl_cast {
    const char *path; /* while it is read */
    wh_table table;
    wh_arena arena;
    wh_writer roles;
};

/* A row that lacks its clip or its person says nothing. */
static whorl_status read_row(void *user, const wh_table_row *row, whorl_error *error)
{
    whorl_cast *cast = user;
    if (row->overfull)
        return wh_fail(error, WHORL_ERR_DAMAGED, "line %zu: more cells than the header has",
                       row->line);
    char *clip = row->cells[CLIP];
    if (!*clip || !*row->cells[PERSON])
        return WHORL_OK;
    for (char *windows = clip; (windows = strchr(windows, '\\'));)
        *windows = '/';
    const int folder = wh_root_length(clip) ? 0 : (int)(wh_file_name(cast->path) - cast->path);
    const whorl_role role = {.path =
                                 wh_arena_print(&cast->arena, "%.*s%s", folder, cast->path, clip),
                             .person = row->cells[PERSON]};
    wh_write_bytes(&cast->roles, &role, sizeof role);
    return cast->roles.failed ? wh_fail_memory(error) : wh_arena_status(&cast->arena, error);
}

whorl_status whorl_cast_read(const char *path, whorl_cast **cast, whorl_error *error)
{
    return whorl_cast_read_as(path, NULL, cast, error);
}

whorl_status whorl_cast_read_as(const char *path, const char *encoding, whorl_cast **cast,
                                whorl_error *error)
{
    *cast = NULL;
    whorl_cast *read = calloc(1, sizeof *read);
    if (!read)
        return wh_fail_memory(error);
    read->path = path;
    whorl_status status = wh_table_read(path, encoding, &FORM, &read->table, read_row, read, error);
    if (status == WHORL_OK && read->roles.size == 0)
        status = wh_fail(error, WHORL_ERR_FORMAT, "%s: no row has both a clip and a person", path);
    if (status == WHORL_OK)
        *cast = read;
    else
        whorl_cast_free(read);
    return status;
}

void whorl_cast_free(whorl_cast *cast)
{
    if (!cast)
        return;
    free(cast->table.text);
    wh_arena_clear(&cast->arena);
    wh_writer_discard(&cast->roles);
    free(cast);
}

const whorl_role *whorl_cast_role(const whorl_cast *cast, size_t number)
{
    const whorl_role *roles = (const void *)cast->roles.data;
    return number < cast->roles.size / sizeof *roles ? &roles[number] : NULL;
}
