/* Reading a case's archive into a gallery. Nothing in it is trusted: each field is checked as it
 * would be if an examiner gave it. */
#include <stdio.h>

#include "casework/examiners.h"
#include "examination/archive.h"
#include "gallery/row_checksum.h"
#include "gallery/validate.h"

typedef struct importer {
    whorl_gallery *gallery;
    const whorl_bytes *archive;
    wh_zip_reader zip;
    json_t *tables;
    json_t *numbers; /* "marks 7" gives the number that the archive's mark 7 has here */
    json_t *sizes;   /* of the files that are stored, by their SHA-256 */
    json_t *people;  /* its keys are the ids whose prints were recognised */
    whorl_imported_case *result;
    wh_arena arena; /* these two for one row */
    whorl_bytes member;
} importer;

static whorl_status fail_unfit(whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED, "is missing or wrong");
}

static whorl_note key_of(const char *name, int64_t number)
{
    return wh_note("%s %" PRId64, name, number);
}

static int64_t number_here(const importer *run, const char *name, const json_t *number)
{
    return wh_member_integer(run->numbers, key_of(name, json_integer_value(number)).text);
}

static whorl_status read_member(importer *run, whorl_note name, const char *sha256,
                                whorl_error *error)
{
    WH_TRY(wh_zip_read(&run->zip, name.text, &run->member, error));
    whorl_sha256 actual;
    WH_TRY(whorl_sha256_of(run->member.data, run->member.size, &actual, error));
    return sha256 && strcmp(actual.hex, sha256) != 0
               ? wh_fail(error, WHORL_ERR_DAMAGED, "%s has been changed", name.text)
               : WHORL_OK;
}

static whorl_status read_source(importer *run, const json_t *row, const char *sha256,
                                wh_value *value, whorl_error *error)
{
    wh_digest *digest = wh_arena_take(&run->arena, sizeof *digest);
    if (!digest || !wh_digest_parse(sha256, digest))
        return fail_unfit(error);
    *value = wh_digest_value(digest);
    if (!wh_member_integer(row, "exhibit") || json_object_get(run->sizes, sha256))
        return WHORL_OK;
    WH_TRY(read_member(run, wh_archived_file(sha256), sha256, error));
    wh_put(run->gallery->database, run->sizes, sha256, json_integer((json_int_t)run->member.size));
    const whorl_record_source source = {.data = run->member.data, .size = run->member.size};
    return wh_database_healthy(run->gallery->database)
               ? wh_source_store(run->gallery, digest, &source, error)
               : WHORL_ERR_IO;
}

static whorl_status read_document(importer *run, wh_archived_kind which, const json_t *given,
                                  wh_value *value, whorl_error *error)
{
    if (!json_is_object(given))
        return fail_unfit(error);
    const char *text = wh_json_text(&run->arena, given);
    *value = wh_text(text);
    if (which == WH_AS_EXTENT) {
        const whorl_extent *extent = wh_extent_parse(&run->arena, text);
        return extent ? wh_check_extent(extent, error) : fail_unfit(error);
    }
    if (which == WH_AS_OBJECT)
        return WHORL_OK;
    json_t *whole;
    const whorl_status status = which == WH_AS_ANALYSIS ? wh_analysis_read(text, &whole, error)
                                                        : wh_comparison_read(text, &whole, error);
    *value = wh_text(wh_json_text(&run->arena, whole));
    json_decref(whole);
    return status;
}

static whorl_status read_text(importer *run, wh_archived_kind which, const json_t *row,
                              const char *text, wh_value *value, whorl_error *error)
{
    *value = wh_text(text);
    switch (which) {
    case WH_AS_NAME:
        return wh_check_name("it", text, error);
    case WH_AS_PERSON:
        if (!json_object_get(run->people, text))
            *value = wh_null();
        return wh_check_name("it", text, error);
    case WH_AS_NOTE:
        return wh_check_note(text, error);
    case WH_AS_TIME:
        return strlen(text) == strlen(WH_TIME_FORM) && wh_begins_time(text) ? WHORL_OK
                                                                            : fail_unfit(error);
    case WH_AS_SHA256:
        return strlen(text) == sizeof(whorl_sha256) - 1 && wh_digest_parse(text, &(wh_digest){0})
                   ? WHORL_OK
                   : fail_unfit(error);
    case WH_AS_SOURCE:
        return read_source(run, row, text, value, error);
    case WH_AS_REPORT:
        if (!wh_member_true(row, "erased"))
            WH_TRY(read_member(run, wh_archived_report(row), text, error));
        *value = wh_blob(run->member.data, run->member.size);
        return WHORL_OK;
    default:
        return WHORL_OK;
    }
}

static whorl_status read_field(importer *run, const wh_archived_field *rule, const json_t *row,
                               wh_value *value, whorl_error *error)
{
    const json_t *given = json_object_get(row, rule->name);
    *value = wh_null();
    if (!given || json_is_null(given))
        return rule->optional ? WHORL_OK : fail_unfit(error);
    const json_int_t whole = json_is_true(given) ? 1 : json_integer_value(given);
    switch (rule->kind) {
    case WH_AS_WHOLE:
        *value = wh_integer(whole);
        return (json_is_integer(given) || json_is_boolean(given)) && whole >= 0 &&
                       whole <= INT32_MAX
                   ? WHORL_OK
                   : fail_unfit(error);
    case WH_AS_REAL:
        *value = wh_real(json_number_value(given));
        return json_is_number(given) ? WHORL_OK : fail_unfit(error);
    case WH_AS_ROW_OF:
    case WH_AS_ROW_UNLESS_ERASED:
        *value = wh_integer_if_set(number_here(run, rule->refers, given));
        return value->integer || rule->kind == WH_AS_ROW_UNLESS_ERASED ? WHORL_OK
                                                                       : fail_unfit(error);
    case WH_AS_PRINT:
        *value = wh_integer(number_here(run, "prints", given));
        if (!value->integer)
            value->integer = whole > 0 ? -whole : whole;
        return whole ? WHORL_OK : fail_unfit(error);
    case WH_AS_TEMPLATE:
        WH_TRY(read_member(run, wh_archived_template(row), NULL, error));
        *value = wh_blob(run->member.data, run->member.size);
        return WHORL_OK;
    case WH_AS_EXTENT:
    case WH_AS_ANALYSIS:
    case WH_AS_COMPARISON:
    case WH_AS_OBJECT:
        return read_document(run, rule->kind, given, value, error);
    default:
        return json_is_string(given)
                   ? read_text(run, rule->kind, row, json_string_value(given), value, error)
                   : fail_unfit(error);
    }
}

static whorl_status seal_markup(const importer *run, int64_t latent, int revision,
                                whorl_error *error)
{
    whorl_markup *markup;
    WH_TRY(wh_markup_load(run->gallery, latent, revision, &markup, error));
    const whorl_status status = wh_check_markup(markup, error);
    whorl_markup_free(markup);
    wh_markup_set_checksum(run->gallery->database, latent, revision);
    return status;
}

static whorl_status follow_row(importer *run, const char *name, const json_t *row, int64_t number,
                               whorl_error *error)
{
    wh_database *database = run->gallery->database;
    whorl_imported_case *result = run->result;
    if (strcmp(name, "cases") == 0) {
        result->number = number;
        snprintf(result->id, sizeof result->id, "%s", wh_member_text(row, "id"));
    } else if (strcmp(name, "prints") == 0 && number) {
        wh_put(database, run->people, wh_member_text(row, "id"), json_true());
    } else if (strcmp(name, "images") == 0 && wh_member_integer(row, "exhibit")) {
        wh_run(database, "UPDATE images SET source_size = ? WHERE number = ?",
               wh_integer(wh_member_integer(run->sizes, wh_member_text(row, "sha256"))),
               wh_integer(number));
    } else if (strcmp(name, "markups") == 0) {
        return seal_markup(run, number, (int)wh_member_integer(row, "revision"), error);
    } else if (strcmp(name, "decisions") == 0) {
        if (!whorl_conclusion_name((whorl_conclusion)wh_member_integer(row, "conclusion")))
            return wh_error_prefix(error, fail_unfit(error), "conclusion");
        const bool decides = !wh_member_integer(row, "verifies");
        result->decisions += decides;
        result->without_print +=
            decides && !number_here(run, "prints", json_object_get(row, "print"));
    }
    return WHORL_OK;
}

static whorl_status add_row(importer *run, const wh_archived_table *into, const json_t *row,
                            whorl_error *error)
{
    wh_database *database = run->gallery->database;
    wh_value values[WH_MAX_ARCHIVED_FIELDS];
    size_t count = 0;
    for (const wh_archived_field *each = into->fields; each->name; each++)
        WH_TRY(wh_error_prefix(error, read_field(run, each, row, &values[count++], error),
                               each->name));
    WH_TRY(wh_arena_status(&run->arena, error));
    const int64_t number =
        wh_first_integer(database, wh_query_values(database, into->insert, values, count));
    wh_put(database, run->numbers, key_of(into->name, wh_member_integer(row, "number")).text,
           json_integer(number));
    return wh_database_healthy(database) ? follow_row(run, into->name, row, number, error)
                                         : WHORL_ERR_IO;
}

static whorl_status check_new(const importer *run, whorl_error *error)
{
    wh_database *database = run->gallery->database;
    const json_t *cases = json_object_get(run->tables, "cases");
    const char *id = wh_member_text(json_array_get(cases, 0), "id");
    if (json_array_size(cases) > 1)
        return wh_fail(error, WHORL_ERR_DAMAGED, "an archive holds only one case");
    if (wh_ask(database, "SELECT 1 FROM cases WHERE id = ?", wh_text(id)))
        return wh_fail(error, WHORL_ERR_CONFLICT, "there is a case '%s' already", id);
    const json_t *first = json_array_get(json_object_get(run->tables, "decisions"), 0);
    if (!id &&
        wh_ask(database,
               "SELECT 1 FROM decisions WHERE probe = ? AND time = ? AND examiner = ? AND NOT"
               " EXISTS (SELECT 1 FROM marks WHERE number = mark AND name IS NOT NULL)",
               wh_text(wh_member_text(first, "probe")), wh_text(wh_member_text(first, "time")),
               wh_text(wh_member_text(first, "examiner"))))
        return wh_fail(error, WHORL_ERR_CONFLICT, "these decisions are in the gallery already");
    return WHORL_OK;
}

/* A mark is named if, and only if, it is in a case; a latent has revisions from 1 on. */
static whorl_status finish_marks(importer *run, whorl_error *error)
{
    wh_database *database = run->gallery->database;
    const json_t *marks = json_object_get(run->tables, "marks");
    for (size_t i = 0; i < json_array_size(marks); i++, run->result->marks++) {
        const int64_t mark =
            number_here(run, "marks", json_object_get(json_array_get(marks, i), "number"));
        if (!wh_ask(database,
                    "SELECT (name IS NULL) = (exhibit IS NULL) AND (added IS NULL OR name IS NOT"
                    " NULL) AND (SELECT (added IS NULL) = (count(*) = 0) AND count(*) ="
                    " coalesce(max(revision), 0) FROM markups WHERE latent = ?1)"
                    " FROM marks JOIN images ON image = images.number WHERE marks.number = ?1",
                    wh_integer(mark)))
            return wh_fail(error, WHORL_ERR_DAMAGED, "marks %zu is incomplete", i + 1);
        wh_queue_reviews(database, mark);
    }
    return WHORL_OK;
}

static whorl_status add_rows(importer *run, whorl_error *error)
{
    WH_TRY(check_new(run, error));
    for (const wh_archived_table *into = wh_archived_tables; into->name; into++) {
        const json_t *rows = json_object_get(run->tables, into->name);
        for (size_t i = 0; i < json_array_size(rows); i++) {
            const whorl_status status = add_row(run, into, json_array_get(rows, i), error);
            wh_arena_clear(&run->arena);
            whorl_bytes_free(&run->member);
            if (status != WHORL_OK)
                return wh_error_prefix(error,
                                       status == WHORL_ERR_ARGUMENT ? WHORL_ERR_DAMAGED : status,
                                       wh_note("%s %zu", into->name, i + 1).text);
        }
    }
    WH_TRY(finish_marks(run, error));
    whorl_sha256 digest;
    WH_TRY(whorl_sha256_of(run->archive->data, run->archive->size, &digest, error));
    return wh_log_case(run->gallery, "case_import", run->result->number,
                       json_pack("{ss}", "sha256", digest.hex), error);
}

static whorl_status import(importer *run, whorl_error *error)
{
    WH_TRY(wh_zip_open(run->archive, &run->zip, error));
    WH_TRY(wh_zip_read(&run->zip, WH_ARCHIVE_TABLES, &run->member, error));
    run->tables = json_loadb((const char *)run->member.data, run->member.size, 0, NULL);
    whorl_bytes_free(&run->member);
    if (!wh_member_is(run->tables, "format", WH_ARCHIVE_FORMAT))
        return wh_fail(error, WHORL_ERR_FORMAT, "not the archive of a case");
    if (wh_member_integer(run->tables, "version") > WH_ARCHIVE_VERSION)
        return wh_fail(error, WHORL_ERR_VERSION, "a newer Whorl wrote this archive; upgrade Whorl");
    const json_t *images = json_object_get(run->tables, "images");
    for (size_t i = 0; i < json_array_size(images); i++) {
        const char *sha256 = wh_member_text(json_array_get(images, i), "sha256");
        wh_digest digest;
        if (sha256 && wh_digest_parse(sha256, &digest))
            WH_TRY(wh_announce_source(run->gallery, &digest, error));
    }
    WH_TRY(wh_begin_change(run->gallery, error));
    return wh_end_change(run->gallery, add_rows(run, error), error);
}

whorl_status whorl_case_import(whorl_gallery *gallery, const whorl_bytes *archive,
                               whorl_imported_case *imported, whorl_error *error)
{
    *imported = (whorl_imported_case){0};
    importer run = {.gallery = gallery,
                    .archive = archive,
                    .numbers = json_object(),
                    .sizes = json_object(),
                    .people = json_object(),
                    .result = imported};
    const whorl_status status = import(&run, error);
    if (status != WHORL_OK)
        *imported = (whorl_imported_case){0};
    json_decref(run.tables);
    json_decref(run.numbers);
    json_decref(run.sizes);
    json_decref(run.people);
    wh_zip_close(&run.zip);
    return status;
}
