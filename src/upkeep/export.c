/* Everything out of a gallery, a person at a time. Files are named by number, never by id. */
#include <inttypes.h>

#include "casework/casework.h"
#include "formats/text/text.h"
#include "gallery/schema.h"
#include "gallery/sources.h"
#include "os/durable.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/staging.h"
#include "upkeep/export_tables.h"
#include "upkeep/upkeep.h"
#include "whorl/case_files.h"

enum {
    FILES_PER_FOLDER = 1000
};

typedef struct exporter {
    wh_upkeep work;
    wh_staging staging;
    wh_export_tables tables;
    wh_arena arena; /* for one person or latent */
    wh_exported_person person;
} exporter;

/* `name` is below the export's folder. Its own folders are made on the way. */
static whorl_status export_file(exporter *run, const char *name, wh_span content,
                                whorl_error *error)
{
    char *path = wh_arena_print(&run->arena, "%s/%s", run->staging.path, name);
    if (run->arena.failed)
        return wh_fail_memory(error);
    for (char *slash = path + strlen(run->staging.path); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        WH_TRY(wh_folder_create_unsynced(path, error));
        *slash = '/';
    }
    return wh_file_write(path, &content, 1, WH_FILE_PRIVATE, error);
}

static whorl_status export_text(exporter *run, const char *name, const wh_writer *text,
                                whorl_error *error)
{
    return text->failed ? wh_fail_memory(error)
                        : export_file(run, name, (wh_span){text->data, text->size}, error);
}

/* The name must be a file's, and one that the manifest can hold. */
static const char *usable_name(const char *name)
{
    const size_t length = name ? strlen(name) : 0;
    const bool usable = length && length <= WH_MAX_NAME && name[strspn(name, ". ")] &&
                        name[length - 1] != ' ' && !strpbrk(name, "/\\\t\r\n") &&
                        wh_is_utf8(name) && wh_is_valid_name(name);
    return usable ? name : "source";
}

/* A file that is damaged is a fault of `subject`, and leaves `*name` empty. */
static whorl_status export_source(exporter *run, wh_digest digest, const char *subject,
                                  const char **name, whorl_error *error)
{
    whorl_bytes bytes;
    whorl_error cause;
    if (wh_source_load(run->work.gallery, &digest, &bytes, &cause) != WHORL_OK) {
        wh_upkeep_fault(&run->work, "source", subject, &cause);
        *name = "";
        return WHORL_OK;
    }
    const whorl_status status = export_file(run, *name, (wh_span){bytes.data, bytes.size}, error);
    whorl_bytes_free(&bytes);
    run->work.totals->source_files++;
    return status;
}

/* Sets `name`, unless the format cannot hold the print, as with the many minutiae of a palm. */
static whorl_status export_as(exporter *run, const whorl_template *features, const char *stem,
                              const char *format, const char **name, whorl_error *error)
{
    whorl_bytes bytes;
    whorl_error cause;
    whorl_status status = whorl_template_to_bytes(features, format, &bytes, &cause);
    if (status != WHORL_OK)
        return status == WHORL_ERR_MEMORY ? wh_fail_memory(error) : WHORL_OK;
    *name = wh_arena_print(&run->arena, "%s.%s", stem, format);
    status = export_file(run, *name, (wh_span){bytes.data, bytes.size}, error);
    whorl_bytes_free(&bytes);
    return status;
}

static whorl_status export_templates(exporter *run, sqlite3_stmt *row, wh_exported_files *files,
                                     whorl_error *error)
{
    const int64_t print = sqlite3_column_int64(row, WH_EXPORTED_PRINT);
    const char *stem = wh_arena_print(&run->arena, "templates/%" PRId64 "/%" PRId64,
                                      print / FILES_PER_FOLDER, print);
    const wh_span stored = wh_column_span(row, WH_EXPORTED_TEMPLATE);
    files->wht = wh_arena_print(&run->arena, "%s.wht", stem);
    files->standard = "";
    WH_TRY(export_file(run, files->wht, stored, error));

    whorl_template *features;
    whorl_error cause;
    if (wh_gallery_decode(run->work.gallery, print, stored, &features, &cause) != WHORL_OK) {
        wh_upkeep_fault(&run->work, "record", run->person.id, &cause);
        return WHORL_OK;
    }
    whorl_status status = export_as(run, features, stem, "iso", &files->standard, error);
    if (status == WHORL_OK && !*files->standard)
        status = export_as(run, features, stem, "an2", &files->standard, error);
    whorl_template_free(features);
    return status;
}

static whorl_status export_prints(exporter *run, whorl_error *error)
{
    sqlite3_stmt *rows = wh_exported_prints(run->work.database, run->person.number);
    wh_exported_files files = {.source = ""};
    for (int64_t record = 0; wh_next_row(run->work.database, rows); run->work.totals->prints++) {
        const bool first = sqlite3_column_int64(rows, WH_EXPORTED_RECORD) != record;
        if (first) {
            record = sqlite3_column_int64(rows, WH_EXPORTED_RECORD);
            wh_upkeep_check_record(&run->work, record, run->person.id);
            run->work.totals->records++;
            files.source = "";
        }
        if (first && sqlite3_column_int(rows, WH_EXPORTED_KEPT)) {
            files.source = wh_arena_print(&run->arena, "sources/%" PRId64 "/%" PRId64 "/%s",
                                          record / FILES_PER_FOLDER, record,
                                          usable_name(wh_column_text(rows, WH_EXPORTED_NAME)));
            WH_TRY(export_source(run, wh_column_digest(rows, WH_EXPORTED_SHA256), run->person.id,
                                 &files.source, error));
        }
        WH_TRY(export_templates(run, rows, &files, error));
        wh_export_tables_add_print(&run->tables, &run->person, rows, &files, first, &run->arena);
    }
    return WHORL_OK;
}

/* In a transaction: the person after the one before. Their number becomes 0 if there is none. */
static whorl_status export_next(exporter *run, whorl_error *error)
{
    wh_database *database = run->work.database;
    sqlite3_stmt *row = wh_query(
        database, "SELECT number, id, collection FROM people WHERE number > ? ORDER BY number",
        wh_integer(run->person.number));
    run->person = (wh_exported_person){0};
    if (!wh_next_row(database, row))
        return WHORL_OK;
    run->person.number = sqlite3_column_int64(row, 0);
    run->person.id = wh_arena_column(&run->arena, row, 1);
    run->person.collection = wh_arena_column(&run->arena, row, 2);
    if (run->arena.failed)
        return wh_fail_memory(error);
    wh_upkeep_check_person(&run->work, run->person.number, run->person.id);
    wh_export_tables_add_person(&run->tables, &run->work, &run->person, &run->arena);
    run->work.totals->people++;
    WH_TRY(export_prints(run, error));
    return wh_arena_status(&run->arena, error);
}

static whorl_status export_table(exporter *run, const char *name, const char *sql,
                                 whorl_error *error)
{
    wh_database *database = run->work.database;
    wh_writer out = {0};
    wh_database_begin_read(database);
    sqlite3_stmt *rows = wh_query_all(database, sql);
    const int columns = sqlite3_column_count(rows);
    for (int i = 0; i < columns; i++)
        wh_csv_write(&out, i ? "," : "", sqlite3_column_name(rows, i));
    while (wh_next_row(database, rows))
        for (int i = 0; i < columns; i++)
            wh_csv_write(&out, i ? "," : "\n", wh_column_text(rows, i));
    wh_write_text(&out, "\n");
    whorl_status status = wh_database_end(database, WHORL_OK, error);
    if (status == WHORL_OK)
        status = export_text(run, name, &out, error);
    wh_writer_discard(&out);
    return status;
}

static whorl_status export_latent(exporter *run, int64_t latent, whorl_error *error)
{
    wh_upkeep_check_latent(&run->work, latent);
    sqlite3_stmt *rows =
        wh_query(run->work.database, "SELECT revision, template FROM markups WHERE latent = ?",
                 wh_integer(latent));
    while (wh_next_row(run->work.database, rows)) {
        const char *name = wh_arena_print(&run->arena, "latents/%" PRId64 "/%d.wht", latent,
                                          sqlite3_column_int(rows, 0));
        WH_TRY(export_file(run, name, wh_column_span(rows, 1), error));
    }
    sqlite3_stmt *row =
        wh_query(run->work.database, "SELECT sha256, source_name FROM latents WHERE number = ?",
                 wh_integer(latent));
    if (!wh_next_row(run->work.database, row))
        return WHORL_OK;
    const char *name = wh_arena_print(&run->arena, "latents/%" PRId64 "/source/%s", latent,
                                      usable_name(wh_column_text(row, 1)));
    return export_source(run, wh_column_digest(row, 0), name, &name, error);
}

static whorl_status export_casework_tables(exporter *run, whorl_error *error)
{
    WH_TRY(export_table(
        run, "latents.csv",
        "SELECT latent, cases.id AS \"case\", exhibit, name, added, solved, people.id AS id,"
        " source_name, lower(hex(sha256)) AS sha256, source_print + 1 AS source_print,"
        " source_ppi, source_ppi_y, source_format, source_width, source_height, revision, saved,"
        " author, annotations FROM latents JOIN cases ON case_number = cases.number"
        " JOIN markups ON latent = latents.number LEFT JOIN people ON person = people.number"
        " ORDER BY latent, revision",
        error));
    return export_table(
        run, "hits.csv",
        "SELECT hits.number AS hit, latent, revision, id, hits.position AS position,"
        " hits.print AS print, score, fmr, fpir, found,"
        " CASE verdict WHEN 0 THEN 'waiting' WHEN 1 THEN 'excluded' ELSE 'confirmed' END"
        " AS verdict, " WH_HIT_OPINION ", newest.number AS decision"
        " FROM hits JOIN people ON hits.person = people.number" WH_JOIN_HIT_DECISION
        " ORDER BY hits.number",
        error);
}

static whorl_status export_decisions(exporter *run, whorl_error *error)
{
    wh_database *database = run->work.database;
    wh_database_begin_read(database);
    const bool any = wh_ask_integer(database, "SELECT max(number) FROM decisions");
    WH_TRY(wh_database_end(database, WHORL_OK, error));
    if (!any)
        return WHORL_OK;
    return export_table(
        run, "decisions.csv",
        "SELECT decisions.number AS number, verifies, time, examiner, authenticated, probe,"
        " probe_print, (SELECT number FROM latents WHERE number = mark) AS latent, id, position,"
        " print, CASE conclusion WHEN 1 THEN 'identification' WHEN 2 THEN 'exclusion'"
        " ELSE 'inconclusive' END AS conclusion, note, salt, mark, extent, settles, filed_under"
        " FROM decisions LEFT JOIN people ON person = people.number ORDER BY 1",
        error);
}

/* One that cannot be written is a fault, unless it has just been erased. */
static whorl_status export_archive(exporter *run, int64_t number, whorl_error *error)
{
    wh_arena_clear(&run->arena);
    const char *name = number == WHORL_NO_CASE
                           ? "cases/unfiled.zip"
                           : wh_arena_print(&run->arena, "cases/%" PRId64 ".zip", number);
    whorl_bytes archive;
    whorl_error cause;
    const whorl_status written = whorl_case_export(
        run->work.gallery, number, &(whorl_case_export_options){.no_efs = true}, &archive, &cause);
    if (written != WHORL_OK) {
        wh_database *database = run->work.database;
        wh_database_begin_read(database);
        const bool remains =
            number == WHORL_NO_CASE ||
            wh_ask(database, "SELECT 1 FROM cases WHERE number = ?", wh_integer(number));
        WH_TRY(wh_database_end(database, WHORL_OK, error));
        if (remains)
            wh_upkeep_damage(&run->work, "case", name, "%s", cause.message);
        return WHORL_OK;
    }
    const whorl_status status =
        export_file(run, name, (wh_span){archive.data, archive.size}, error);
    whorl_bytes_free(&archive);
    return status;
}

static whorl_status export_archives(exporter *run, whorl_error *error)
{
    wh_database *database = run->work.database;
    for (int64_t number = 0;;) {
        wh_database_begin_read(database);
        number =
            wh_ask(database, "SELECT min(number) FROM cases WHERE number > ?", wh_integer(number));
        const bool unfiled =
            !number &&
            wh_ask_integer(database, "SELECT 1 FROM decisions WHERE NOT EXISTS (SELECT 1"
                                     " FROM marks WHERE number = mark AND name IS NOT NULL)");
        WH_TRY(wh_database_end(database, WHORL_OK, error));
        if (number || unfiled)
            WH_TRY(export_archive(run, number, error));
        if (!number)
            return WHORL_OK;
    }
}

/* The latents, their hits and decisions, and the audit log. */
static whorl_status export_cases(exporter *run, whorl_error *error)
{
    wh_database *database = run->work.database;
    WH_TRY(wh_schema_present(run->work.gallery, error));
    int64_t latent = 0;
    bool any = false;
    do {
        wh_arena_clear(&run->arena);
        wh_database_begin_read(database);
        latent = wh_next_latent(database, latent);
        WH_TRY(wh_database_end(database, latent ? export_latent(run, latent, error) : WHORL_OK,
                               error));
        any |= latent != 0;
    } while (latent);
    if (any)
        WH_TRY(export_casework_tables(run, error));
    WH_TRY(export_decisions(run, error));
    WH_TRY(export_archives(run, error));
    WH_TRY(export_table(run, "people.csv", "SELECT number AS person, id FROM people ORDER BY 1",
                        error));
    const char *log = wh_arena_print(&run->arena, "%s/" WH_AUDIT_FILE, run->staging.path);
    return run->arena.failed ? wh_fail_memory(error) : wh_audit_copy(run->work.gallery, log, error);
}

static whorl_status export_all(exporter *run, whorl_error *error)
{
    wh_database *database = run->work.database;
    wh_database_begin_read(database);
    const int64_t people = wh_ask_integer(database, "SELECT count(*) FROM people");
    wh_export_tables_begin(&run->tables, database);
    WH_TRY(wh_database_end(database, WHORL_OK, error));
    do {
        wh_arena_clear(&run->arena);
        wh_database_begin_read(database);
        WH_TRY(wh_database_end(database, export_next(run, error), error));
        WH_TRY(wh_progress(&run->work.options.progress, run->work.totals->people, (uint64_t)people,
                           error));
    } while (run->person.number);
    WH_TRY(export_cases(run, error));
    WH_TRY(wh_check_log(&run->work, error));
    WH_TRY(wh_arena_status(&run->tables.arena, error));
    WH_TRY(export_text(run, "prints.csv", &run->tables.prints, error));
    WH_TRY(export_text(run, "metadata.csv", &run->tables.metadata, error));
    return export_text(run, "manifest.csv", &run->tables.manifest, error);
}

whorl_status whorl_gallery_export(whorl_gallery *gallery, const char *folder,
                                  const whorl_upkeep_options *options, whorl_upkeep_totals *totals,
                                  whorl_error *error)
{
    exporter run = {.work = wh_upkeep_begin(gallery, options, totals)};
    WH_TRY(wh_staging_begin(folder, gallery->folder, &run.staging, error));
    const whorl_status status = export_all(&run, error);
    wh_export_tables_free(&run.tables);
    wh_arena_clear(&run.arena);
    return wh_staging_end(&run.staging, status, error);
}
