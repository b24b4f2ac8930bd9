/* A latent's markup, to and from its stored form. */
#include <stdlib.h>

#include "gallery/cases.h"

typedef struct owned_markup {
    whorl_markup markup;
    whorl_point corners[];
} owned_markup;

whorl_status wh_markup_annotations(const whorl_markup *markup, char **text, whorl_error *error)
{
    const whorl_steering *how = &markup->steering;
    json_t *region = json_array();
    for (size_t i = 0; i < markup->region.corner_count; i++) {
        const whorl_point corner = markup->region.corners[i];
        region = wh_json_appended(region, json_pack("[ff]", corner.x, corner.y));
    }
    json_t *all = json_pack("{so sb sb sf sf sb sb so}", "region", region, "light_ridges",
                            markup->light_ridges, "limit_rotation", how->pose.limit_rotation,
                            "rotation", how->pose.rotation, "orientation", how->pose.orientation,
                            "mirrored", how->pose.mirrored, "either_way", how->either_way,
                            "positions", wh_json_integers(how->sources.items, how->sources.count));
    *text = json_dumps(all, JSON_COMPACT);
    json_decref(all);
    return *text ? WHORL_OK : wh_fail_memory(error);
}

static bool read_steering(json_t *all, whorl_steering *how)
{
    int limited, mirrored, either_way;
    json_t *positions;
    if (json_unpack(all, "{sb sF sF sb sb so}", "limit_rotation", &limited, "rotation",
                    &how->pose.rotation, "orientation", &how->pose.orientation, "mirrored",
                    &mirrored, "either_way", &either_way, "positions", &positions) != 0 ||
        json_array_size(positions) > WHORL_MAX_POSITIONS)
        return false;
    how->pose.limit_rotation = limited;
    how->pose.mirrored = mirrored;
    how->either_way = either_way;
    how->sources.count = json_array_size(positions);
    for (size_t i = 0; i < how->sources.count; i++)
        how->sources.items[i] = (int)json_integer_value(json_array_get(positions, i));
    return true;
}

static whorl_status read_annotations(json_t *all, whorl_markup **markup, whorl_error *error)
{
    const json_t *region = json_object_get(all, "region");
    const size_t count = json_array_size(region);
    owned_markup *owned = calloc(1, sizeof *owned + count * sizeof(whorl_point));
    if (!owned)
        return wh_fail_memory(error);
    *markup = &owned->markup;
    owned->markup.region = (whorl_region){owned->corners, count};
    owned->markup.light_ridges = json_is_true(json_object_get(all, "light_ridges"));
    bool sound = read_steering(all, &owned->markup.steering);
    for (size_t i = 0; i < count && sound; i++)
        sound = json_unpack(json_array_get(region, i), "[FF]", &owned->corners[i].x,
                            &owned->corners[i].y) == 0;
    return sound ? WHORL_OK : wh_fail(error, WHORL_ERR_DAMAGED, "its annotations are damaged");
}

static whorl_status read_markup(sqlite3_stmt *row, whorl_markup **markup, whorl_error *error)
{
    json_t *all = json_loads((const char *)sqlite3_column_text(row, 0), 0, NULL);
    const whorl_status status = read_annotations(all, markup, error);
    json_decref(all);
    WH_TRY(status);
    const void *data = sqlite3_column_blob(row, 1);
    whorl_template *features;
    WH_TRY(whorl_template_decode(data, (size_t)sqlite3_column_bytes(row, 1), &features, error));
    (*markup)->features = features;
    return WHORL_OK;
}

whorl_status wh_markup_load(const whorl_gallery *gallery, int64_t latent, int revision,
                            whorl_markup **markup, whorl_error *error)
{
    *markup = NULL;
    sqlite3_stmt *row = wh_query(gallery->database,
                                 "SELECT annotations, template FROM markups WHERE latent = ?1"
                                 " AND ?2 IN (0, revision) ORDER BY revision DESC",
                                 wh_integer(latent), wh_integer(revision));
    if (!wh_next_row(gallery->database, row))
        return revision
                   ? wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no revision %d of latent %" PRId64,
                             gallery->folder, revision, latent)
                   : wh_fail_no_latent(gallery, latent, error);
    whorl_error cause;
    if (read_markup(row, markup, &cause) == WHORL_OK)
        return WHORL_OK;
    whorl_markup_free(*markup);
    *markup = NULL;
    const whorl_status status = cause.status == WHORL_ERR_FORMAT ? WHORL_ERR_DAMAGED : cause.status;
    return wh_fail(error, status, "%s: latent %" PRId64 ": %s", gallery->folder, latent,
                   cause.message);
}

whorl_status whorl_latent_markup(whorl_gallery *gallery, int64_t latent, int revision,
                                 whorl_markup **markup, whorl_error *error)
{
    wh_database_begin_read(gallery->database);
    const whorl_status status = wh_database_end(
        gallery->database, wh_markup_load(gallery, latent, revision, markup, error), error);
    if (status != WHORL_OK) {
        whorl_markup_free(*markup);
        *markup = NULL;
    }
    return status;
}

void whorl_markup_free(whorl_markup *markup)
{
    if (!markup)
        return;
    whorl_template_free((whorl_template *)markup->features);
    free(markup);
}
