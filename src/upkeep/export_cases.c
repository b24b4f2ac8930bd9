/* The part of an export that holds latents, hits, decisions and the audit log. */
#include "casework/casework.h"
#include "gallery/schema.h"
#include "upkeep/export.h"

static whorl_status export_table(wh_exporter *run, const char *name, const char *sql,
                                 whorl_error *error)
{
    wh_database *database = run->work.database;
    wh_writer out = {0};
    wh_database_begin_read(database);
    sqlite3_stmt *rows = wh_query_values(database, sql, NULL, 0);
    const int columns = sqlite3_column_count(rows);
    for (int i = 0; i < columns; i++)
        wh_csv_write(&out, i ? "," : "", sqlite3_column_name(rows, i));
    while (wh_next_row(database, rows))
        for (int i = 0; i < columns; i++) {
            const char *text = (const char *)sqlite3_column_text(rows, i);
            wh_csv_write(&out, i ? "," : "\n", text ? text : "");
        }
    wh_write_text(&out, "\n");
    whorl_status status =
        wh_database_end(database, out.failed ? wh_fail_memory(error) : WHORL_OK, error);
    if (status == WHORL_OK)
        status = wh_export_file(run, name, out.data, out.size, error);
    wh_writer_discard(&out);
    return status;
}

static whorl_status export_source(wh_exporter *run, int64_t latent, whorl_error *error)
{
    sqlite3_stmt *row =
        wh_query(run->work.database, "SELECT sha256, source_name FROM latents WHERE number = ?",
                 wh_integer(latent));
    if (!wh_next_row(run->work.database, row))
        return WHORL_OK;
    wh_digest digest;
    wh_column_bytes(row, 0, &digest, sizeof digest);
    const char *name = wh_arena_print(&run->arena, "latents/%" PRId64 "/source/%s", latent,
                                      wh_usable_name((const char *)sqlite3_column_text(row, 1)));
    whorl_bytes bytes;
    whorl_error cause;
    if (wh_source_load(run->work.gallery, &digest, &bytes, &cause) != WHORL_OK) {
        wh_upkeep_fault(&run->work, "source", name, &cause);
        return WHORL_OK;
    }
    run->work.totals->source_files++;
    const whorl_status status = wh_export_file(run, name, bytes.data, bytes.size, error);
    whorl_bytes_free(&bytes);
    return status;
}

static whorl_status export_latent(wh_exporter *run, int64_t latent, whorl_error *error)
{
    wh_upkeep_check_latent(&run->work, latent);
    sqlite3_stmt *rows =
        wh_query(run->work.database, "SELECT revision, template FROM markups WHERE latent = ?",
                 wh_integer(latent));
    while (wh_next_row(run->work.database, rows)) {
        const char *name = wh_arena_print(&run->arena, "latents/%" PRId64 "/%d.wht", latent,
                                          sqlite3_column_int(rows, 0));
        const void *data = sqlite3_column_blob(rows, 1);
        WH_TRY(wh_export_file(run, name, data, (size_t)sqlite3_column_bytes(rows, 1), error));
    }
    return export_source(run, latent, error);
}

static whorl_status export_tables(wh_exporter *run, whorl_error *error)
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

static whorl_status export_decisions(wh_exporter *run, whorl_error *error)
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

whorl_status wh_export_cases(wh_exporter *run, whorl_error *error)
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
        WH_TRY(export_tables(run, error));
    WH_TRY(export_decisions(run, error));
    WH_TRY(export_table(run, "people.csv", "SELECT number AS person, id FROM people ORDER BY 1",
                        error));
    const char *log = wh_arena_print(&run->arena, "%s/" WH_AUDIT_FILE, run->staging.path);
    return run->arena.failed ? wh_fail_memory(error) : wh_audit_copy(run->work.gallery, log, error);
}
