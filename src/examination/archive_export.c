/* Writing a case as an archive. */
#include <math.h>
#include <stdlib.h>

#include "examination/archive.h"
#include "formats/an2/efs.h"
#include "formats/an2/efs_pattern.h"

typedef struct exporter {
    whorl_gallery *gallery;
    int64_t number;
    whorl_case_export_options options;
    json_t *tables, *written; /* the second has the files' names as its keys */
    wh_zip_writer zip;
} exporter;

static whorl_status add_blob(exporter *run, whorl_note name, sqlite3_stmt *row, whorl_error *error)
{
    const wh_span blob =
        wh_next_row(run->gallery->database, row) ? wh_column_span(row, 0) : (wh_span){0};
    return blob.size ? wh_zip_add(&run->zip, name.text, blob, error) : WHORL_OK;
}

static whorl_status read_rows(exporter *run, whorl_error *error)
{
    wh_database *database = run->gallery->database;
    if (run->number != WHORL_NO_CASE)
        WH_TRY(wh_reach_case(run->gallery, run->number, WH_TO_READ, error));
    for (const wh_archived_table *each = wh_archived_tables; each->name; each++)
        wh_put(database, run->tables, each->name,
               wh_rows_view(database,
                            wh_query(database, each->select, wh_integer_if_set(run->number))));
    size_t i;
    json_t *row;
    json_array_foreach(json_object_get(run->tables, "markups"), i, row)
    {
        WH_TRY(add_blob(run, wh_archived_template(row),
                        wh_query(database,
                                 "SELECT template FROM markups WHERE latent = ? AND revision = ?",
                                 wh_integer(wh_member_integer(row, "latent")),
                                 wh_integer(wh_member_integer(row, "revision"))),
                        error));
    }
    json_array_foreach(json_object_get(run->tables, "reports"), i, row)
    {
        WH_TRY(add_blob(run, wh_archived_report(row),
                        wh_query(database, "SELECT html FROM reports WHERE number = ?",
                                 wh_integer(wh_member_integer(row, "number"))),
                        error));
    }
    return WHORL_OK;
}

static whorl_status add_file(exporter *run, const json_t *image, whorl_error *error)
{
    const char *sha256 = wh_member_text(image, "sha256");
    wh_digest digest;
    if (!wh_member_integer(image, "exhibit") || !sha256 || !wh_digest_parse(sha256, &digest) ||
        json_object_get(run->written, sha256))
        return WHORL_OK;
    if (json_object_set_new(run->written, sha256, json_true()) != 0)
        return wh_fail_memory(error);
    whorl_bytes file;
    WH_TRY(wh_source_load(run->gallery, &digest, &file, error));
    const whorl_status status = wh_zip_add(&run->zip, wh_archived_file(sha256).text,
                                           (wh_span){file.data, file.size}, error);
    whorl_bytes_free(&file);
    return status;
}

static bool is_plain_ascii(const char *text)
{
    while (*text >= ' ' && *text <= '~')
        text++;
    return !*text;
}

/* Twice the area of the triangle that a corner makes with its neighbours. */
static double area_at(const whorl_point *corners, size_t count, size_t i)
{
    const whorl_point a = corners[(i + count - 1) % count], b = corners[i],
                      c = corners[(i + 1) % count];
    return fabs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
}

/* An outline that was drawn freehand has more corners than EFS allows, so the slightest go. */
static whorl_region thinned(whorl_region region, wh_arena *arena)
{
    if (region.corner_count <= WH_EFS_MAX_CORNERS)
        return region;
    whorl_point *corners = wh_arena_take(arena, region.corner_count * sizeof *corners);
    if (!corners)
        return region;
    memcpy(corners, region.corners, region.corner_count * sizeof *corners);
    for (size_t count = region.corner_count; count > WH_EFS_MAX_CORNERS; count--) {
        size_t least = 0;
        for (size_t i = 1; i < count; i++)
            least = area_at(corners, count, i) < area_at(corners, count, least) ? i : least;
        memmove(&corners[least], &corners[least + 1], (count - least - 1) * sizeof *corners);
    }
    return (whorl_region){corners, WH_EFS_MAX_CORNERS};
}

static wh_efs_points points_of(wh_mark_probe *probe, const char *type)
{
    const json_t *features = json_object_get(probe->analysis, "features");
    wh_efs_points points = {.items = wh_arena_take(&probe->arena, (json_array_size(features) + 1) *
                                                                      sizeof(whorl_point))};
    for (size_t i = 0; points.items && i < json_array_size(features); i++) {
        const json_t *each = json_array_get(features, i);
        if (wh_member_is(each, "type", type))
            points.items[points.count++] =
                (whorl_point){wh_member_real(each, "x"), wh_member_real(each, "y")};
    }
    return points;
}

static whorl_status add_pattern(wh_mark_probe *probe, whorl_bytes *bytes, whorl_error *error)
{
    static const char *const CODES[][2] = {{"arch", "AU" WH_AN2_ITEM "PA"},
                                           {"tented_arch", "AU" WH_AN2_ITEM "TA"},
                                           {"left_loop", "LS"},
                                           {"right_loop", "RS"},
                                           {"whorl", "WU"}};
    wh_efs_pattern pattern = {.cores = points_of(probe, "core"),
                              .deltas = points_of(probe, "delta")};
    for (size_t i = 0; i < WH_COUNT(CODES); i++)
        if (wh_member_is(probe->analysis, "pattern", CODES[i][0]))
            pattern.code = CODES[i][1];
    WH_TRY(wh_arena_status(&probe->arena, error));
    return wh_efs_add_pattern(bytes, &probe->input.print, &pattern, error);
}

/* With the unadjusted image. A mark too poor for minutiae goes with its region alone. */
static whorl_status encode_mark(exporter *run, wh_mark_probe *probe, whorl_bytes *bytes,
                                whorl_error *error)
{
    const whorl_extract_options *how = &run->options.extract;
    WH_TRY(wh_mark_probe_decode(run->gallery, probe, WH_MARKED_MINUTIAE, how->progress, error));
    whorl_probe_input *input = &probe->input;
    if (!input->print.minutia_count) {
        const whorl_status status = whorl_probe_input_extract(input, how, error);
        if (status != WHORL_OK && status != WHORL_ERR_POOR && status != WHORL_ERR_LIMIT)
            return status;
    }
    whorl_print print = input->print;
    print.image = input->grey;
    print.region = thinned(print.region, &probe->arena);
    const char *id = wh_member_text(json_array_get(json_object_get(run->tables, "cases"), 0), "id");
    whorl_write_options options = run->options.efs;
    const char **fields = wh_arena_take(&probe->arena, (options.field_count + 1) * sizeof(char *));
    if (!fields)
        return wh_fail_memory(error);
    bool named = !is_plain_ascii(id);
    for (size_t i = 0; i < options.field_count; i++) {
        fields[i] = options.fields[i];
        named |= strncmp(fields[i], "2.010=", strlen("2.010=")) == 0;
    }
    if (!named)
        fields[options.field_count++] = wh_arena_print(&probe->arena, "2.010=%s", id);
    options.fields = fields;
    WH_TRY(whorl_prints_to_bytes(&print, 1, input->features, "an2", &options, bytes, error));
    return add_pattern(probe, bytes, error);
}

static whorl_status add_efs(exporter *run, int64_t mark, whorl_error *error)
{
    wh_mark_probe probe = {0};
    whorl_bytes bytes = {0};
    wh_database_begin_read(run->gallery->database);
    whorl_status status = wh_database_end(
        run->gallery->database, wh_mark_probe_of_record(run->gallery, mark, &probe, error), error);
    if (status == WHORL_OK)
        status = encode_mark(run, &probe, &bytes, error);
    if (status == WHORL_OK)
        status = wh_zip_add(&run->zip, wh_note("marks/%" PRId64 ".lffs", mark).text,
                            (wh_span){bytes.data, bytes.size}, error);
    whorl_bytes_free(&bytes);
    wh_mark_probe_close(&probe);
    return status;
}

static whorl_status write_members(exporter *run, whorl_error *error)
{
    WH_TRY(wh_begin_view(run->gallery, error));
    WH_TRY(wh_database_end(run->gallery->database, read_rows(run, error), error));
    char *text = json_dumps(run->tables, JSON_INDENT(1));
    const whorl_status status =
        text ? wh_zip_add(&run->zip, WH_ARCHIVE_TABLES, (wh_span){text, strlen(text)}, error)
             : wh_fail_memory(error);
    free(text);
    WH_TRY(status);
    const json_t *images = json_object_get(run->tables, "images");
    for (size_t i = 0; i < json_array_size(images); i++)
        WH_TRY(add_file(run, json_array_get(images, i), error));
    if (run->options.no_efs || run->number == WHORL_NO_CASE)
        return WHORL_OK;
    const json_t *marks = json_object_get(run->tables, "marks");
    for (size_t i = 0; i < json_array_size(marks); i++)
        WH_TRY(add_efs(run, wh_member_integer(json_array_get(marks, i), "number"), error));
    return WHORL_OK;
}

/* As a search is, so that a gallery that is open for reading can be exported from. */
static whorl_status log_export(const exporter *run, const whorl_bytes *archive, whorl_error *error)
{
    whorl_sha256 digest;
    WH_TRY(whorl_sha256_of(archive->data, archive->size, &digest, error));
    whorl_search_log log;
    WH_TRY(whorl_search_log_open(run->gallery, NULL, &log, error));
    const whorl_note details =
        wh_note("{\"case\":%" PRId64 ",\"sha256\":\"%s\"}", run->number, digest.hex);
    const whorl_audit_event event = {.kind = "case_export", .details = details.text};
    const whorl_status status =
        log.audit ? whorl_audit_append(log.audit, &event, NULL, error) : WHORL_OK;
    whorl_audit_close(log.audit);
    return status;
}

whorl_status whorl_case_export(whorl_gallery *gallery, int64_t case_number,
                               const whorl_case_export_options *options, whorl_bytes *archive,
                               whorl_error *error)
{
    exporter run = {
        .gallery = gallery,
        .number = case_number,
        .options = options ? *options : (whorl_case_export_options){0},
        .tables = json_pack("{ss si}", "format", WH_ARCHIVE_FORMAT, "version", WH_ARCHIVE_VERSION),
        .written = json_object()};
    whorl_status status = wh_zip_finish(&run.zip, write_members(&run, error), archive, error);
    if (status == WHORL_OK && !run.options.no_efs)
        status = log_export(&run, archive, error);
    if (status != WHORL_OK)
        whorl_bytes_free(archive);
    json_decref(run.tables);
    json_decref(run.written);
    return status;
}
