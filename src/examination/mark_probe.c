/* From a stored image and an analysis to a template. Extraction takes far longer than a comparison,
 * so each mark keeps its last few results. */
#include <stdlib.h>

#include "examination/analyses.h"

enum {
    KEPT_EXTRACTIONS = 4
};

static whorl_status load(const whorl_gallery *gallery, wh_mark_probe *probe, whorl_error *error)
{
    wh_database *database = gallery->database;
    const wh_mark_access *access = &probe->access;
    wh_image_source(database, access->image, access->mark, &probe->source);
    sqlite3_stmt *row =
        wh_query(database, "SELECT extent FROM marks WHERE number = ?", wh_integer(access->mark));
    const whorl_extent *extent =
        wh_next_row(database, row) ? wh_column_extent(&probe->arena, row, 0) : NULL;
    if (!extent)
        return wh_fail(error, WHORL_ERR_DAMAGED, "mark %" PRId64 " is damaged", access->mark);
    if (!extent->automatic)
        probe->region = extent->region;
    return wh_analysis_load(gallery, access, &probe->analysis, error);
}

whorl_status wh_mark_probe_open(whorl_gallery *gallery, int64_t mark, unsigned needs,
                                wh_mark_probe *probe, whorl_error *error)
{
    WH_TRY(wh_begin_view(gallery, error));
    whorl_status status = wh_reach_mark(gallery, mark, needs, &probe->access, error);
    if (status == WHORL_OK)
        status = load(gallery, probe, error);
    return wh_database_end(gallery->database, status, error);
}

whorl_status wh_mark_probe_of_record(const whorl_gallery *gallery, int64_t mark,
                                     wh_mark_probe *probe, whorl_error *error)
{
    const int64_t analysis = wh_ask(gallery->database,
                                    "SELECT number FROM analyses WHERE mark = ? AND frozen IS NOT"
                                    " NULL AND NOT reviewing ORDER BY frozen, number",
                                    wh_integer(mark));
    probe->access = (wh_mark_access){.mark = mark,
                                     .image = wh_image_of(gallery->database, mark),
                                     .analysis = analysis,
                                     .frozen = analysis != 0};
    return load(gallery, probe, error);
}

static whorl_status draw(wh_mark_probe *probe, wh_minutiae_choice choice, whorl_error *error)
{
    const bool marked = choice == WH_SEARCHED_MINUTIAE
                            ? wh_member_is(probe->analysis, "searched", "marked")
                            : choice == WH_MARKED_MINUTIAE;
    probe->drawn = wh_print_of_analysis(probe->analysis, marked, &probe->arena);
    probe->drawn.region = probe->region;
    return wh_arena_status(&probe->arena, error);
}

whorl_status wh_mark_probe_decode(const whorl_gallery *gallery, wh_mark_probe *probe,
                                  wh_minutiae_choice choice, whorl_progress progress,
                                  whorl_error *error)
{
    whorl_probe_input_free(&probe->input);
    WH_TRY(draw(probe, choice, error));
    const char *adjustments = wh_member_text(probe->analysis, "adjustments");
    const whorl_overrides overrides = {.read = probe->source.read,
                                       .print = probe->source.print,
                                       .any_size = true,
                                       .latent = true,
                                       .drawn = &probe->drawn,
                                       .adjustments = *adjustments ? adjustments : NULL,
                                       .progress = progress,
                                       .threads = 1};
    wh_digest digest = {0};
    whorl_bytes file;
    wh_digest_parse(probe->source.sha256.hex, &digest);
    WH_TRY(wh_source_load(gallery, &digest, &file, error));
    const whorl_named_bytes named = {
        wh_arena_print(&probe->arena, "mark %" PRId64, probe->access.mark), file.data, file.size};
    const whorl_status status = whorl_probe_input_decode(named, &overrides, &probe->input, error);
    whorl_bytes_free(&file);
    return status;
}

/* The annotations of what was drawn, with all else that extraction goes by. */
static whorl_status recipe_of(wh_mark_probe *probe, const whorl_extract_options *how,
                              whorl_sha256 *recipe, whorl_error *error)
{
    const whorl_print *drawn = &probe->drawn;
    const whorl_markup markup = {.steering = whorl_steering_of(drawn),
                                 .region = drawn->region,
                                 .light_ridges = drawn->light_ridges,
                                 .minutiae = drawn->minutiae,
                                 .minutia_count = drawn->minutia_count,
                                 .orientation = drawn->orientation,
                                 .positions = drawn->candidates,
                                 .adjustments = wh_member_text(probe->analysis, "adjustments")};
    char *annotations;
    WH_TRY(wh_markup_annotations(&markup, &annotations, error));
    const char *all = wh_arena_print(
        &probe->arena, "%d %d %d %d %a %a %s", whorl_extractor_version(), (int)how->front_end,
        how->step, drawn->position, probe->source.read.ppi, probe->source.read.ppi_y, annotations);
    free(annotations);
    WH_TRY(wh_arena_status(&probe->arena, error));
    return whorl_sha256_of(all, strlen(all), recipe, error);
}

/* One that is damaged is as good as none. */
static void recall(wh_database *database, sqlite3_stmt *row, wh_mark_probe *probe)
{
    whorl_markup_free(probe->markup);
    probe->markup = NULL;
    if (wh_next_row(database, row) && wh_markup_of_row(row, &probe->markup, NULL) != WHORL_OK) {
        whorl_markup_free(probe->markup);
        probe->markup = NULL;
    }
}

static whorl_status remember(whorl_gallery *gallery, wh_mark_probe *probe,
                             const whorl_sha256 *recipe, const char *annotations,
                             const whorl_bytes *encoded, whorl_error *error)
{
    wh_database *database = gallery->database;
    const wh_value mark = wh_integer(probe->access.mark), text = wh_text(annotations);
    const wh_value features = wh_blob(encoded->data, encoded->size);
    if (gallery->writable) {
        wh_database_begin_write(database);
        wh_run(database,
               "REPLACE INTO extractions (mark, recipe, annotations, template)"
               " SELECT number, ?2, ?3, ?4 FROM marks WHERE number = ?1",
               mark, wh_text(recipe->hex), text, features);
        wh_run(database,
               "DELETE FROM extractions WHERE number IN (SELECT number FROM extractions"
               " WHERE mark = ? ORDER BY number DESC LIMIT -1 OFFSET ?)",
               mark, wh_integer(KEPT_EXTRACTIONS));
    } else {
        wh_database_begin_read(database);
    }
    recall(database, wh_query(database, "SELECT ?, ?", text, features), probe);
    return wh_database_end(database, probe->markup ? WHORL_OK : wh_fail_memory(error), error);
}

whorl_status wh_mark_probe_extract(whorl_gallery *gallery, wh_mark_probe *probe,
                                   wh_minutiae_choice choice, const whorl_extract_options *how,
                                   whorl_error *error)
{
    wh_database *database = gallery->database;
    const whorl_extract_options options = how ? *how : (whorl_extract_options){0};
    whorl_sha256 recipe;
    WH_TRY(draw(probe, choice, error));
    WH_TRY(recipe_of(probe, &options, &recipe, error));
    wh_database_begin_read(database);
    recall(database,
           wh_query(database,
                    "SELECT annotations, template FROM extractions WHERE mark = ? AND recipe = ?",
                    wh_integer(probe->access.mark), wh_text(recipe.hex)),
           probe);
    WH_TRY(wh_database_end(database, WHORL_OK, error));
    if (probe->markup)
        return WHORL_OK;

    WH_TRY(wh_mark_probe_decode(gallery, probe, choice, options.progress, error));
    WH_TRY(whorl_probe_input_extract(&probe->input, &options, error));
    const whorl_markup markup = whorl_probe_input_markup(&probe->input);
    char *annotations = NULL;
    whorl_bytes encoded;
    whorl_status status = whorl_template_encode(markup.features, &encoded, error);
    if (status == WHORL_OK)
        status = wh_markup_annotations(&markup, &annotations, error);
    if (status == WHORL_OK)
        status = remember(gallery, probe, &recipe, annotations, &encoded, error);
    whorl_bytes_free(&encoded);
    free(annotations);
    whorl_probe_input_free(&probe->input);
    return status;
}

whorl_markup whorl_probe_input_markup(const whorl_probe_input *probe)
{
    const whorl_print *print = &probe->print, *drawn = probe->overrides.drawn;
    whorl_markup markup = {.features = probe->features,
                           .steering = probe->steering,
                           .region = print->region,
                           .light_ridges = print->light_ridges,
                           .orientation = print->orientation,
                           .positions = print->candidates,
                           .channel = probe->overrides.channel,
                           .adjustments = probe->overrides.adjustments};
    if (print->position != WHORL_POSITION_UNKNOWN)
        markup.positions = (whorl_positions){{print->position}, 1};
    /* Otherwise the minutiae are the file itself, not markup on it. */
    if (print->image || (drawn && drawn->minutia_count)) {
        markup.minutiae = print->minutiae;
        markup.minutia_count = print->minutia_count;
    }
    return markup;
}

whorl_probe_input wh_mark_probe_input(const wh_mark_probe *probe)
{
    return (whorl_probe_input){.file.sha256 = probe->source.sha256,
                               .number = probe->source.print,
                               .steering = probe->markup->steering,
                               .features = (whorl_template *)probe->markup->features};
}

void wh_mark_probe_close(wh_mark_probe *probe)
{
    whorl_markup_free(probe->markup);
    whorl_probe_input_free(&probe->input);
    json_decref(probe->analysis);
    wh_arena_clear(&probe->arena);
    *probe = (wh_mark_probe){0};
}
