/* What the casework of schemas 1 and 2 is in terms of marks.
 *
 * Each latent becomes a mark, where its newest revision lies. A decision then named a latent at
 * most, and not its region, and the page went on naming a latent after the examiner had moved to
 * another mark. So a decision goes to its latent only if nothing shows that it was made elsewhere.
 */
#include <stdio.h>

#include "gallery/extent.h"
#include "gallery/markup.h"
#include "gallery/schema.h"

static const char EVIDENCE[] =
    "CREATE TEMP TABLE revisions (latent INTEGER, revision INTEGER, saved, template, extent,"
    " moved, PRIMARY KEY (latent, revision));" /* the newest revision lies elsewhere */
    "CREATE TEMP TABLE logged (decision INTEGER PRIMARY KEY, searched, revision);"
    "CREATE TEMP TABLE decisions (number INTEGER PRIMARY KEY, verifies INTEGER, time, examiner,"
    " authenticated, probe TEXT, probe_print, filed_under INTEGER, person INTEGER, print INTEGER,"
    " position, conclusion, note, salt, mark INTEGER, extent, settles INTEGER);"
    "CREATE INDEX temp.by_probe ON decisions (probe);"
    "CREATE INDEX temp.by_print ON decisions (print, mark);"
    "CREATE INDEX temp.by_mark ON decisions (mark);"
    "CREATE INDEX temp.by_verified ON decisions (verifies);";

#define SAME_FILE                                                                                  \
    "case_number, exhibit, sha256, source_print, source_name, source_format, source_width,"        \
    " source_height"

/* An exhibit and an image take the number of their first latent. */
static const char MARKS[] =
    "CREATE TEMP TABLE owners AS SELECT *,"
    " min(number) OVER (PARTITION BY case_number, exhibit) AS exhibit_number,"
    " min(number) OVER (PARTITION BY " SAME_FILE ") AS image FROM main.latents;"
    "CREATE TEMP TABLE exhibits (number INTEGER PRIMARY KEY, case_number INTEGER, name);"
    "INSERT INTO temp.exhibits SELECT number, case_number, exhibit FROM owners"
    " WHERE number = exhibit_number;"
    "CREATE TEMP TABLE images (number INTEGER PRIMARY KEY, exhibit INTEGER, sha256, source_print,"
    " pixels, source_name, source_size, source_kept, source_format, source_width, source_height);"
    "INSERT INTO temp.images SELECT number, exhibit_number, sha256, source_print, NULL,"
    " source_name, source_size, source_kept, source_format, source_width, source_height"
    " FROM owners WHERE number = image;"
    "CREATE TEMP TABLE marks (number INTEGER PRIMARY KEY, image INTEGER, extent, name, added,"
    " solved, person INTEGER, source_ppi, source_ppi_y, searched_to);"
    "INSERT INTO temp.marks SELECT number, image, coalesce((SELECT extent FROM revisions"
    " WHERE latent = number ORDER BY revision DESC), '{\"region\":[],\"automatic\":true}'),"
    " name, added, solved, person, source_ppi, source_ppi_y, searched_to FROM owners;"
    "CREATE TEMP TABLE hits (number INTEGER PRIMARY KEY, latent INTEGER, person INTEGER,"
    " print INTEGER, position, revision, score, fmr, fpir, found, verdict, decided, examiner,"
    " note);"
    "INSERT INTO temp.hits SELECT * FROM main.hits;"
    "CREATE INDEX temp.by_latent ON hits (latent);";

/* The revision compared is the one whose template was searched last. If other markup was searched,
 * only a hit of the latent's own can still tie an identification to it. */
static const char ATTACH[] =
    "CREATE TEMP TABLE compared AS SELECT it.number AS decision, filed_under AS latent, coalesce("
    " (SELECT max(revision) FROM revisions WHERE latent = filed_under AND template = searched),"
    " CASE WHEN searched IS NULL OR conclusion = 1 AND EXISTS"
    "  (SELECT 1 FROM hits WHERE latent = filed_under AND person = it.person)"
    " THEN coalesce(logged.revision,"
    "  (SELECT max(revision) FROM revisions WHERE latent = filed_under AND saved <= time)) END)"
    " AS revision FROM decisions AS it LEFT JOIN logged ON decision = it.number"
    " WHERE filed_under IS NOT NULL AND verifies IS NULL;"
    "UPDATE decisions SET mark = latent, extent = revisions.extent, filed_under = NULL"
    " FROM compared JOIN revisions USING (latent, revision)"
    " WHERE NOT moved AND number = decision;"
    "UPDATE decisions SET (mark, extent, filed_under) = (SELECT mark, extent, filed_under"
    " FROM decisions AS verified WHERE number = decisions.verifies) WHERE verifies IS NOT NULL;";

/* A latent is searched again if it is in dispute, or was solved for another mark's sake. A hit that
 * was excluded used to bar the person, whose later prints have therefore still to be met. */
static const char RECONSIDER[] =
    "CREATE TEMP TABLE doubted AS SELECT filed_under AS latent, person, print, conclusion"
    " FROM decisions WHERE filed_under IS NOT NULL AND verifies IS NULL;"
    "CREATE TEMP TABLE reopened AS SELECT number FROM marks WHERE person IS NOT NULL AND ("
    " EXISTS (SELECT 1 FROM conclusions WHERE mark = marks.number AND disputed) OR ("
    "  (number, person) IN (SELECT latent, person FROM doubted WHERE conclusion = 1)"
    "  OR EXISTS (SELECT 1 FROM hits JOIN revisions USING (latent, revision)"
    "   WHERE latent = marks.number AND verdict = 2 AND moved))"
    " AND NOT EXISTS (SELECT 1 FROM conclusions WHERE mark = marks.number"
    "  AND person = marks.person AND conclusion = 1 AND standing = 1 AND NOT superseded));"
    "UPDATE marks SET solved = NULL, person = NULL WHERE number IN reopened;"
    "UPDATE hits SET verdict = 0, decided = NULL, examiner = NULL"
    " WHERE verdict = 2 AND latent IN reopened OR verdict = 1"
    " AND (latent, print) IN (SELECT latent, print FROM doubted WHERE conclusion = 2);"
    "UPDATE marks SET searched_to = 0"
    " WHERE number IN (SELECT latent FROM main.hits WHERE verdict = 1);";

void wh_drop_translation(wh_database *database)
{
    static const char *const TABLES[] = {"revisions", "logged",  "decisions", "owners",
                                         "exhibits",  "images",  "marks",     "hits",
                                         "compared",  "doubted", "reopened"};
    wh_run_script(database,
                  "DROP VIEW IF EXISTS temp.latents; DROP VIEW IF EXISTS temp.conclusions");
    for (size_t i = 0; i < WH_COUNT(TABLES); i++) {
        char drop[64];
        snprintf(drop, sizeof drop, "DROP TABLE IF EXISTS temp.%s", TABLES[i]);
        wh_run_script(database, drop);
    }
}

/* A revision that is damaged is left out, for `check` to report. */
static whorl_status locate_revisions(const whorl_gallery *gallery, int64_t latent, wh_arena *arena,
                                     whorl_error *error)
{
    wh_database *database = gallery->database;
    sqlite3_stmt *rows = wh_query(
        database,
        "SELECT revision, saved, template FROM markups WHERE latent = ? ORDER BY revision DESC",
        wh_integer(latent));
    for (const whorl_extent *newest = NULL; wh_next_row(database, rows);) {
        const int revision = sqlite3_column_int(rows, 0);
        const whorl_extent *extent;
        const whorl_status status =
            wh_revision_extent(gallery, latent, revision, arena, &extent, error);
        if (status == WHORL_ERR_DAMAGED)
            continue;
        WH_TRY(status);
        newest = newest ? newest : extent;
        const void *features = sqlite3_column_blob(rows, 2);
        whorl_sha256 digest;
        WH_TRY(whorl_sha256_of(features, (size_t)sqlite3_column_bytes(rows, 2), &digest, error));
        wh_run(database, "INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?)", wh_integer(latent),
               wh_integer(revision), wh_text(wh_arena_column(arena, rows, 1)), wh_text(digest.hex),
               wh_text(wh_extent_format(arena, extent)),
               wh_integer(wh_extent_overlap(extent, newest) != WHORL_OVERLAP_SAME));
    }
    return wh_arena_status(arena, error);
}

/* `latest` maps a file to the template last searched from it, and a latent to its revision. */
static bool follow_entry(wh_database *database, sqlite3_stmt *entry, json_t *latest)
{
    const char *kind = wh_column_text(entry, 0);
    const char *probe = wh_column_text(entry, 1);
    const char *latent = wh_column_text(entry, 2);
    if (!kind || !probe || !latent || !json_object_get(latest, probe))
        return true;
    json_t *details = json_loads(wh_column_text(entry, 3), 0, NULL);
    const bool search = strcmp(kind, "search") == 0;
    json_t *news =
        search ? json_object_get(json_array_get(json_object_get(details, "probes"), 0), "template")
               : json_object_get(details, "revision");
    const bool noted = !news || json_object_set(latest, search ? probe : latent, news) == 0;
    if (strcmp(kind, "decision") == 0)
        wh_run(database, "INSERT OR REPLACE INTO logged VALUES (?, ?, ?)",
               wh_integer(json_integer_value(json_object_get(details, "decision"))),
               wh_text(json_string_value(json_object_get(latest, probe))),
               wh_integer_if_set(json_integer_value(json_object_get(latest, latent))));
    json_decref(details);
    return noted;
}

static whorl_status follow_log(wh_database *database, wh_database *log, whorl_error *error)
{
    json_t *latest = json_object();
    bool has_memory = latest != NULL;
    sqlite3_stmt *rows = wh_query_all(
        database, "SELECT DISTINCT probe FROM decisions WHERE filed_under IS NOT NULL");
    while (has_memory && wh_next_row(database, rows))
        has_memory = json_object_set_new_nocheck(latest, wh_column_text(rows, 0), json_null()) == 0;
    wh_database_begin_read(log);
    rows =
        wh_query_all(log, "SELECT kind, probe, latent, details FROM entries WHERE kind IN"
                          " ('search', 'latent_add', 'latent_revise', 'decision') ORDER BY number");
    while (has_memory && wh_next_row(log, rows))
        has_memory = follow_entry(database, rows, latest);
    json_decref(latest);
    return wh_database_end(log, has_memory ? WHORL_OK : wh_fail_memory(error), error);
}

/* A log that is lost or damaged shows nothing, and must not keep the gallery shut. */
static whorl_status consult_log(const whorl_gallery *gallery, whorl_error *error)
{
    const wh_path path = wh_gallery_path(gallery, WH_AUDIT_FILE);
    if (!wh_path_exists(path.text) ||
        !wh_ask_integer(gallery->database, "SELECT count(filed_under) FROM decisions"))
        return WHORL_OK;
    wh_database *log;
    whorl_status status = wh_database_open(path.text, false, &log, error);
    if (status == WHORL_OK)
        status = follow_log(gallery->database, log, error);
    wh_database_close(log);
    return status == WHORL_ERR_DAMAGED ? WHORL_OK : status;
}

whorl_status wh_translate_casework(const whorl_gallery *gallery, whorl_error *error)
{
    wh_database *database = gallery->database;
    wh_run_script(database, EVIDENCE);
    if (wh_ask_integer(database, "PRAGMA user_version") >= 2)
        wh_run_script(database,
                      "INSERT INTO temp.decisions SELECT *, NULL, NULL, NULL FROM main.decisions");
    wh_arena arena = {0};
    whorl_status status = consult_log(gallery, error);
    for (int64_t latent = 0; status == WHORL_OK && (latent = wh_next_latent(database, latent));) {
        status = locate_revisions(gallery, latent, &arena, error);
        wh_arena_clear(&arena);
    }
    WH_TRY(status);
    wh_run_script(database, MARKS);
    wh_create_views(database, "TEMP");
    wh_run_script(database, ATTACH);
    wh_run_script(database, RECONSIDER);
    return WHORL_OK;
}
