#include "gallery/markup.h"

#include <stdlib.h>

#include "gallery/audit/audit.h"
#include "gallery/extent.h"

typedef struct owned_markup {
    whorl_markup markup;
    whorl_point corners[]; /* and then its adjustments */
} owned_markup;

whorl_print whorl_markup_print(const whorl_markup *markup)
{
    const whorl_steering *how = &markup->steering;
    const whorl_reversal reversal = how->pose.mirrored ? WHORL_REVERSED_YES : WHORL_REVERSED_NO;
    whorl_print print = {.minutiae = markup->minutiae,
                         .minutia_count = markup->minutia_count,
                         .region = markup->region,
                         .light_ridges = markup->light_ridges,
                         .latent = true,
                         .orientation = markup->orientation,
                         .reversal = how->either_way ? WHORL_REVERSED_MAYBE : reversal};
    if (!print.orientation.known && how->pose.orientation != 0)
        print.orientation =
            (whorl_orientation){true, how->pose.orientation, WHORL_USUAL_UNCERTAINTY};
    const whorl_positions *positions = markup->positions.count ? &markup->positions : &how->sources;
    if (positions->count == 1)
        print.position = positions->items[0];
    else
        print.candidates = *positions;
    return print;
}

static bool add_other_ways(json_t *all, const whorl_steering *how)
{
    if (how->other_reading &&
        json_object_set_new(all, "other_reading", json_integer(how->other_reading)) != 0)
        return false;
    if (how->separate_marks && json_object_set_new(all, "separate_marks", json_true()) != 0)
        return false;
    if (how->other_scale_count == 0)
        return true;
    json_t *scales = json_array();
    for (int i = 0; i < how->other_scale_count; i++)
        scales = wh_json_appended(scales, json_real(how->other_scales[i]));
    return json_object_set_new(all, "other_scales", scales) == 0;
}

/* What was not given is left out, as it is from the annotations that the first schema made. */
static bool add_given(json_t *all, const whorl_markup *markup)
{
    const whorl_orientation *lie = &markup->orientation;
    const whorl_positions *positions = &markup->positions;
    if (lie->known && json_object_set_new(all, "marked_orientation",
                                          json_pack("[ff]", lie->degrees, lie->uncertainty)) != 0)
        return false;
    if (positions->count &&
        json_object_set_new(all, "marked_positions",
                            wh_json_integers(positions->items, positions->count)) != 0)
        return false;
    if (markup->channel != WHORL_CHANNEL_AUTO &&
        json_object_set_new(all, "channel", json_integer(markup->channel)) != 0)
        return false;
    if (markup->adjustments && *markup->adjustments &&
        json_object_set_new(all, "adjustments", json_string(markup->adjustments)) != 0)
        return false;
    if (markup->minutia_count == 0)
        return true;
    json_t *minutiae = json_array();
    for (size_t i = 0; i < markup->minutia_count; i++) {
        const whorl_minutia *each = &markup->minutiae[i];
        minutiae = wh_json_appended(minutiae, json_pack("[fffii]", each->x, each->y, each->angle,
                                                        (int)each->type, each->quality));
    }
    return json_object_set_new(all, "marked_minutiae", minutiae) == 0;
}

whorl_status wh_markup_annotations(const whorl_markup *markup, char **text, whorl_error *error)
{
    const whorl_steering *how = &markup->steering;
    json_t *region = wh_region_to_json(&markup->region);
    json_t *all = json_pack("{so sb sb sf sf sb sb so}", "region", region, "light_ridges",
                            markup->light_ridges, "limit_rotation", how->pose.limit_rotation,
                            "rotation", how->pose.rotation, "orientation", how->pose.orientation,
                            "mirrored", how->pose.mirrored, "either_way", how->either_way,
                            "positions", wh_json_integers(how->sources.items, how->sources.count));
    *text =
        add_other_ways(all, how) && add_given(all, markup) ? json_dumps(all, JSON_COMPACT) : NULL;
    json_decref(all);
    return *text ? WHORL_OK : wh_fail_memory(error);
}

static bool read_positions(const json_t *list, whorl_positions *positions)
{
    if (json_array_size(list) > WHORL_MAX_POSITIONS)
        return false;
    positions->count = json_array_size(list);
    for (size_t i = 0; i < positions->count; i++)
        positions->items[i] = (int)json_integer_value(json_array_get(list, i));
    return true;
}

static bool read_steering(json_t *all, whorl_steering *how)
{
    int limited, mirrored, either_way;
    json_t *positions;
    if (json_unpack(all, "{sb sF sF sb sb so}", "limit_rotation", &limited, "rotation",
                    &how->pose.rotation, "orientation", &how->pose.orientation, "mirrored",
                    &mirrored, "either_way", &either_way, "positions", &positions) != 0)
        return false;
    how->pose.limit_rotation = limited;
    how->pose.mirrored = mirrored;
    how->either_way = either_way;
    how->other_reading =
        (whorl_other_reading)json_integer_value(json_object_get(all, "other_reading"));
    how->separate_marks = json_is_true(json_object_get(all, "separate_marks"));
    const json_t *scales = json_object_get(all, "other_scales");
    if (json_array_size(scales) > WHORL_MAX_OTHER_SCALES)
        return false;
    how->other_scale_count = (int)json_array_size(scales);
    for (int i = 0; i < how->other_scale_count; i++)
        how->other_scales[i] = (float)json_number_value(json_array_get(scales, (size_t)i));
    return read_positions(positions, &how->sources);
}

static bool read_given(const json_t *all, whorl_minutia *minutiae, size_t count,
                       whorl_markup *markup)
{
    whorl_orientation *lie = &markup->orientation;
    json_t *angles = json_object_get(all, "marked_orientation");
    lie->known = angles != NULL;
    if (angles && json_unpack(angles, "[FF]", &lie->degrees, &lie->uncertainty) != 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        whorl_minutia *each = &minutiae[i];
        int type;
        if (json_unpack(json_array_get(json_object_get(all, "marked_minutiae"), i), "[FFFii]",
                        &each->x, &each->y, &each->angle, &type, &each->quality) != 0 ||
            (unsigned)type > WHORL_MINUTIA_BIFURCATION)
            return false;
        each->type = (whorl_minutia_type)type;
    }
    const json_int_t channel = json_integer_value(json_object_get(all, "channel"));
    if (channel < 0 || channel > WHORL_CHANNEL_BLUE)
        return false;
    markup->channel = (whorl_channel)channel;
    return read_positions(json_object_get(all, "marked_positions"), &markup->positions);
}

static whorl_status read_annotations(json_t *all, whorl_markup **markup, whorl_error *error)
{
    const json_t *region = json_object_get(all, "region");
    const size_t count = json_array_size(region);
    const json_t *adjustments = json_object_get(all, "adjustments");
    const size_t length = json_string_length(adjustments);
    owned_markup *owned = calloc(1, sizeof *owned + count * sizeof(whorl_point) + length + 1);
    if (!owned)
        return wh_fail_memory(error);
    *markup = &owned->markup;
    if (length)
        owned->markup.adjustments =
            memcpy(owned->corners + count, json_string_value(adjustments), length);
    owned->markup.region = (whorl_region){owned->corners, count};
    owned->markup.light_ridges = json_is_true(json_object_get(all, "light_ridges"));
    const size_t marked = json_array_size(json_object_get(all, "marked_minutiae"));
    whorl_minutia *minutiae = marked ? calloc(marked, sizeof *minutiae) : NULL;
    if (marked && !minutiae)
        return wh_fail_memory(error);
    owned->markup.minutiae = minutiae;
    owned->markup.minutia_count = marked;
    const bool sound = read_steering(all, &owned->markup.steering) &&
                       read_given(all, minutiae, marked, &owned->markup) &&
                       wh_corners_from_json(region, owned->corners);
    return sound ? WHORL_OK : wh_fail(error, WHORL_ERR_DAMAGED, "its annotations are damaged");
}

whorl_status wh_markup_of_row(sqlite3_stmt *row, whorl_markup **markup, whorl_error *error)
{
    json_t *all = json_loads(wh_column_text(row, 0), 0, NULL);
    const whorl_status status = read_annotations(all, markup, error);
    json_decref(all);
    WH_TRY(status);
    const void *data = sqlite3_column_blob(row, 1);
    whorl_template *features;
    WH_TRY(whorl_template_decode(data, (size_t)sqlite3_column_bytes(row, 1), &features, error));
    (*markup)->features = features;
    return WHORL_OK;
}

int64_t wh_next_latent(wh_database *database, int64_t after)
{
    return wh_ask(database, "SELECT number FROM latents WHERE number > ? ORDER BY number",
                  wh_integer(after));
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
    const bool sound = wh_markup_of_row(row, markup, &cause) == WHORL_OK;
    sqlite3_reset(row); /* an upgrade goes on to drop the table */
    if (sound)
        return WHORL_OK;
    whorl_markup_free(*markup);
    *markup = NULL;
    const whorl_status status = cause.status == WHORL_ERR_FORMAT ? WHORL_ERR_DAMAGED : cause.status;
    return wh_fail(error, status, "%s: latent %" PRId64 ": %s", gallery->folder, latent,
                   cause.message);
}

whorl_status wh_revision_extent(const whorl_gallery *gallery, int64_t latent, int revision,
                                wh_arena *arena, const whorl_extent **extent, whorl_error *error)
{
    whorl_markup *markup;
    WH_TRY(wh_markup_load(gallery, latent, revision, &markup, error));
    const whorl_print print = whorl_markup_print(markup);
    whorl_point box[WHORL_BOX_CORNERS];
    const whorl_extent borrowed = whorl_extent_of(&print, markup->features, box);
    *extent = wh_extent_parse(arena, wh_extent_format(arena, &borrowed));
    whorl_markup_free(markup);
    return *extent ? WHORL_OK : wh_fail_memory(error);
}

void whorl_markup_free(whorl_markup *markup)
{
    if (!markup)
        return;
    whorl_template_free((whorl_template *)markup->features);
    free((void *)markup->minutiae);
    free(markup);
}
