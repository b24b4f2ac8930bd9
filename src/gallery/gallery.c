/* Finding, creating and opening a gallery's folder. */
#include "gallery/gallery.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/durable.h"
#include "os/folder.h"
#include "whorl/audit.h"

wh_path wh_gallery_path(const whorl_gallery *gallery, const char *name)
{
    wh_path path;
    snprintf(path.text, sizeof path.text, "%s/%.100s", gallery->folder, name);
    return path;
}

/* WHORL_ERR_NOT_FOUND only where a gallery may be created: no folder, or an empty one. */
static whorl_status find_database(const char *folder, const char *database, whorl_error *error)
{
    wh_folder_state state;
    WH_TRY(wh_folder_examine(folder, &state, error));
    if (state == WH_NOT_A_FOLDER)
        return wh_fail(error, WHORL_ERR_FORMAT, "%s: not a gallery, which is a folder", folder);
    if (state == WH_FOLDER_VACANT)
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no such gallery", folder);
    const whorl_status readable = wh_path_check_readable(database, error);
    if (readable != WHORL_ERR_NOT_FOUND)
        return readable;
    return wh_fail(error, WHORL_ERR_FORMAT, "%s: not a gallery: it has other files and no %s",
                   folder, WH_DATABASE_FILE);
}

/* SQLite would let everyone read the file. Its journal takes these permissions too. */
static whorl_status create_blank(const char *folder, const char *database, whorl_error *error)
{
    WH_TRY(wh_folder_create_private(folder, error));
    wh_folder_make_private(folder); /* an empty one may have been there */
    return wh_file_create_private(database, error);
}

static whorl_status open_database(whorl_gallery *gallery, bool create, whorl_error *error)
{
    WH_TRY(wh_sqlite_check(error));
    WH_TRY(whorl_gallery_set_actor(gallery, NULL, error));
    const wh_path database = wh_gallery_path(gallery, WH_DATABASE_FILE);
    whorl_status found = find_database(gallery->folder, database.text, error);
    if (found == WHORL_ERR_NOT_FOUND && create)
        found = create_blank(gallery->folder, database.text, error);
    WH_TRY(found);
    WH_TRY(wh_database_open(database.text, gallery->writable, &gallery->database, error));
    wh_database_wipe_journals(gallery->database);
    return wh_schema_prepare(gallery, create, error);
}

whorl_status whorl_gallery_open(const char *path, whorl_gallery_mode mode, whorl_gallery **gallery,
                                whorl_error *error)
{
    *gallery = NULL;
    const size_t length = strlen(path);
    if (length == 0 || length >= WH_MAX_FOLDER)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a gallery's path must have 1 to %d bytes",
                       WH_MAX_FOLDER - 1);
    whorl_gallery *opened = calloc(1, sizeof *opened);
    if (!opened)
        return wh_fail_memory(error);
    memcpy(opened->folder, path, length + 1);
    opened->writable = mode != WHORL_GALLERY_READ;

    const whorl_status status = open_database(opened, mode == WHORL_GALLERY_CREATE, error);
    if (status == WHORL_OK)
        *gallery = opened;
    else
        whorl_gallery_close(opened);
    return status;
}

void whorl_gallery_close(whorl_gallery *gallery)
{
    if (!gallery)
        return;
    wh_database_close(gallery->database);
    free(gallery);
}
