#include "pictures.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "console.h"
#include "paths.h"

#define EXTENSION ".png"

enum {
    MAX_STEM = 200 /* leaves room in a file name for a number and the extension */
};

static whorl_status mark_taken(pictures *album, const char *path, whorl_error *error)
{
    const file_identity identity = identify_file(path);
    if (identity.text[0] && json_object_set_new(album->taken, identity.text, json_true()) != 0)
        return fail_memory(error);
    return WHORL_OK;
}

static bool is_taken(const pictures *album, const char *path)
{
    const file_identity identity = identify_file(path);
    return json_object_get(album->taken, identity.text) != NULL;
}

whorl_status pictures_open(pictures *album, const char *target, const whorl_file_list *files,
                           whorl_error *error)
{
    const char *extension = strrchr(target, '.');
    const size_t count = whorl_file_list_count(files);
    *album = (pictures){
        .target = target,
        .is_folder = !extension || strcasecmp(extension, EXTENSION) != 0,
        .taken = json_object(),
    };
    if (!album->is_folder && count > 1)
        return fail_usage(error, "--picture must name a folder for %zu probes", count);
    if (!album->is_folder)
        TRY(check_not_input(target, whorl_file_list_at(files, 0)->path, error));
    for (size_t i = 0; i < count; i++)
        TRY(mark_taken(album, whorl_file_list_at(files, i)->path, error));
    return WHORL_OK;
}

void pictures_close(pictures *album)
{
    json_decref(album->taken);
}

/* `number` tells apart pictures that would have one name; 0 leaves it out. */
static whorl_status spell_path(pictures *album, const char *name, size_t number, whorl_error *error)
{
    char suffix[32] = "";
    if (number)
        snprintf(suffix, sizeof suffix, "-%zu", number);
    char stem[MAX_STEM];
    snprintf(stem, sizeof stem, "%s", name);
    for (char *slash = strchr(stem, '/'); slash; slash = strchr(slash, '/'))
        *slash = '_';

    const char *target = album->target;
    const int base = (int)(strlen(target) - strlen(EXTENSION));
    const int length =
        album->is_folder
            ? snprintf(album->path, PATH_MAX, "%s/%s%s" EXTENSION, target, stem, suffix)
            : snprintf(album->path, PATH_MAX, "%.*s%s%s", base, target, suffix, target + base);
    return length < PATH_MAX ? WHORL_OK
                             : fail(error, WHORL_ERR_LIMIT, "%s: the path is too long", target);
}

static whorl_status choose_path(pictures *album, const char *name, whorl_error *error)
{
    if (album->is_folder)
        TRY(make_folders(album->target, error));
    TRY(spell_path(album, name, 0, error));
    for (size_t number = ++album->count; is_taken(album, album->path); number++)
        TRY(spell_path(album, name, number, error));
    return WHORL_OK;
}

/* Without its image a print can still be drawn, as minutiae on a blank page. */
static whorl_image *image_if_kept(whorl_gallery *gallery, int64_t print)
{
    whorl_image *image;
    whorl_error cause;
    const whorl_status status = whorl_gallery_image(gallery, print, &image, &cause);
    if (status != WHORL_OK && status != WHORL_ERR_NOT_FOUND)
        console_say("%s; drawing the minutiae alone", cause.message);
    return image;
}

whorl_status pictures_draw(pictures *album, const probe *searched, whorl_gallery *gallery,
                           const whorl_candidate *best, whorl_error *error)
{
    TRY(choose_path(album, searched->label, error));
    whorl_template *features;
    TRY(whorl_gallery_template(gallery, best->key, &features, error));
    whorl_image *image = image_if_kept(gallery, best->key);
    const whorl_status status =
        whorl_draw_match((whorl_pictured_print){searched->image, searched->features},
                         (whorl_pictured_print){image, features}, &best->match, album->path, error);
    whorl_image_free(image);
    whorl_template_free(features);
    return status == WHORL_OK ? mark_taken(album, album->path, error) : status;
}
