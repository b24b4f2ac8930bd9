/* Schema 3, in which a case has exhibits, an exhibit images, and an image marks. */
#include <stdio.h>

#include "gallery/audit/audit.h"
#include "gallery/schema.h"

/* The old tables are in the temporary ones by now, but for the markups, which are large. */
static const char CLEAR[] =
    "CREATE TEMP TABLE sequences AS SELECT iif(name = 'latents', 'marks', name) AS name, seq"
    " FROM sqlite_sequence WHERE name IN ('latents', 'hits', 'decisions');"
    "CREATE TABLE old_markups AS SELECT * FROM markups;"
    "DROP VIEW temp.latents; DROP VIEW temp.conclusions; DROP VIEW kept_sources;"
    "DROP TRIGGER person_notes_erased;"
    "DROP TABLE main.decisions; DROP TABLE main.hits; DROP TABLE markups; DROP TABLE latents;"
    "ALTER TABLE gallery ADD COLUMN scrubbed INTEGER"
    " /* PRAGMA schema_version when every page was last scrubbed */;";

static const char MARKS[] =
    "CREATE TABLE exhibits (\n"
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  case_number INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,\n"
    "  name TEXT NOT NULL,\n"
    "  UNIQUE (case_number, name)\n"
    ") STRICT;"
    "CREATE TABLE images (\n"
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  exhibit INTEGER REFERENCES exhibits ON DELETE CASCADE, -- NULL if the file is not kept\n"
    "  sha256 BLOB NOT NULL, -- the source columns are those of records and prints\n"
    "  source_print INTEGER NOT NULL,\n"
    "  pixels TEXT, -- a SHA-256 that is the same in every file with this image, if known\n"
    "  source_name TEXT,\n"
    "  source_size INTEGER,\n"
    "  source_kept INTEGER NOT NULL DEFAULT 0,\n"
    "  source_format TEXT,\n"
    "  source_width INTEGER,\n"
    "  source_height INTEGER\n"
    ") STRICT;"
    "CREATE INDEX main.images_by_exhibit ON images (exhibit);"
    "CREATE INDEX main.images_by_file ON images (sha256, source_print);"
    "CREATE INDEX main.images_by_pixels ON images (pixels) WHERE pixels IS NOT NULL;"
    "CREATE INDEX main.images_by_source ON images (sha256, source_size) WHERE source_kept;"
    "CREATE TABLE marks (\n"
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  image INTEGER NOT NULL REFERENCES images ON DELETE CASCADE,\n"
    "  extent TEXT NOT NULL, -- JSON: where on the image it lies\n"
    "  name TEXT, -- unique on its exhibit; NULL if it is in no case\n"
    "  added TEXT, -- when it became a latent; until then NULL, like the rest\n"
    "  solved TEXT, -- when; NULL while unsolved\n"
    "  person INTEGER REFERENCES people ON DELETE SET NULL,\n"
    "  source_ppi REAL,\n"
    "  source_ppi_y REAL,\n"
    "  searched_to INTEGER -- the last print that its markup has met; NULL if parked\n"
    ") STRICT;"
    "CREATE INDEX main.marks_by_image ON marks (image);"
    "CREATE INDEX main.marks_by_name ON marks (name);"
    "CREATE INDEX main.marks_by_person ON marks (person);"
    "CREATE INDEX main.marks_unsolved ON marks (searched_to) WHERE solved IS NULL;"
    "CREATE TABLE markups (\n"
    "  latent INTEGER NOT NULL REFERENCES marks ON DELETE CASCADE,\n"
    "  revision INTEGER NOT NULL, -- from 1; the highest is the one searched\n"
    "  saved TEXT NOT NULL DEFAULT " WH_SQL_NOW ",\n"
    "  author TEXT,\n"
    "  origin INTEGER NOT NULL,\n"
    "  extractor_version INTEGER NOT NULL,\n"
    "  annotations TEXT NOT NULL, -- JSON: the region, the tone and the steering\n"
    "  template BLOB NOT NULL,\n"
    "  checksum BLOB, -- SHA-256 over the latent's names and source, and this row\n"
    "  PRIMARY KEY (latent, revision)\n"
    ") STRICT;";

static const char FINDINGS[] =
    "CREATE TABLE hits (\n"
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  latent INTEGER NOT NULL REFERENCES marks ON DELETE CASCADE,\n"
    "  person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,\n"
    "  print INTEGER NOT NULL, -- it may have been erased since\n"
    "  position INTEGER NOT NULL,\n"
    "  revision INTEGER NOT NULL,\n"
    "  score REAL NOT NULL,\n"
    "  fmr REAL NOT NULL,\n"
    "  fpir REAL NOT NULL, -- over all the comparisons of the search that found it\n"
    "  found TEXT NOT NULL DEFAULT " WH_SQL_NOW ",\n"
    "  verdict INTEGER NOT NULL DEFAULT 0, -- 0 waiting, 1 excluded, 2 confirmed\n"
    "  decided TEXT,\n"
    "  examiner TEXT,\n"
    "  note TEXT, -- of a verdict that rests on no decision\n"
    "  UNIQUE (latent, print)\n"
    ") STRICT;"
    "CREATE INDEX main.hits_by_person ON hits (person);"
    "CREATE TABLE decisions ( -- and their verifications; no row is ever deleted\n"
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  verifies INTEGER REFERENCES decisions, -- NULL for a decision\n"
    "  time TEXT NOT NULL DEFAULT " WH_SQL_NOW ",\n"
    "  examiner TEXT NOT NULL,\n"
    "  authenticated INTEGER NOT NULL, -- 0 if that name was only claimed\n"
    "  probe TEXT NOT NULL, -- the SHA-256 of the file that was compared\n"
    "  probe_print INTEGER, -- its place in that file, from 1\n"
    "  filed_under INTEGER, -- a latent that schema 2 named, but that may not be its mark\n"
    "  person INTEGER REFERENCES people ON DELETE SET NULL,\n"
    "  print INTEGER NOT NULL, -- it may have been erased since\n"
    "  position INTEGER NOT NULL,\n"
    "  conclusion INTEGER NOT NULL, -- 1 identification, 2 exclusion, 3 inconclusive\n"
    "  note TEXT, -- NULL once erased\n"
    "  salt TEXT DEFAULT (hex(randomblob(16))), -- the log has the SHA-256 of salt || note\n"
    "  mark INTEGER, -- it may have been erased since; NULL if none was named\n"
    "  extent TEXT, -- what was compared, as in marks; NULL if that is not known\n"
    "  settles INTEGER REFERENCES decisions -- the disputed one that this replaces\n"
    ") STRICT;"
    "CREATE INDEX main.decisions_by_probe ON decisions (probe);"
    "CREATE INDEX main.decisions_by_person ON decisions (person);"
    "CREATE INDEX main.decisions_by_print ON decisions (print, mark);"
    "CREATE INDEX main.decisions_by_mark ON decisions (mark) WHERE mark IS NOT NULL;"
    "CREATE INDEX main.verifications ON decisions (verifies) WHERE verifies IS NOT NULL;";

static const char FILL[] =
    "INSERT INTO main.exhibits SELECT * FROM temp.exhibits;"
    "INSERT INTO main.images SELECT * FROM temp.images;"
    "INSERT INTO main.marks SELECT * FROM temp.marks;"
    "INSERT INTO markups SELECT * FROM old_markups; DROP TABLE old_markups;"
    "INSERT INTO main.hits SELECT * FROM temp.hits;"
    "INSERT INTO main.decisions SELECT * FROM temp.decisions;"
    "DELETE FROM sqlite_sequence WHERE name IN (SELECT name FROM sequences);"
    "INSERT INTO sqlite_sequence SELECT * FROM sequences; DROP TABLE sequences;";

static const char BOOKKEEPING[] =
    "CREATE VIEW kept_sources AS\n"
    "  SELECT sha256, source_size FROM records WHERE source_kept UNION ALL\n"
    "  SELECT sha256, source_size FROM images WHERE source_kept;"
    "CREATE TRIGGER image_removed AFTER DELETE ON images WHEN old.source_kept\n"
    "  BEGIN INSERT OR IGNORE INTO loose_sources VALUES (old.sha256); END;"
    "CREATE TRIGGER person_notes_erased BEFORE DELETE ON people BEGIN\n"
    "  UPDATE decisions SET note = NULL, salt = NULL WHERE note != '' AND person = old.number;"
    " END;";

static const char LATENTS[] =
    "latents AS SELECT -- the marks that are kept\n"
    "  marks.number AS number, case_number, exhibits.name AS exhibit, marks.name AS name, added,\n"
    "  solved, person, sha256, source_name, source_size, source_kept, source_ppi, source_ppi_y,\n"
    "  source_format, source_width, source_height, source_print, searched_to\n"
    "FROM marks CROSS JOIN images ON image = images.number\n"
    "CROSS JOIN exhibits ON images.exhibit = exhibits.number WHERE added IS NOT NULL";

#define SAME_COMPARISON(a, b)                                                                      \
    a ".print = " b ".print AND " a ".mark IS " b ".mark AND (" a ".mark IS NOT NULL\n"            \
      "    OR " a ".probe = " b ".probe AND coalesce(" a ".probe_print = " b ".probe_print, 1))"
#define CHECKED(it) "EXISTS (SELECT 1 FROM decisions WHERE verifies = " it ".number)"
#define CONTESTED(it)                                                                              \
    "EXISTS (SELECT 1 FROM decisions WHERE verifies = " it ".number"                               \
    " AND conclusion != " it ".conclusion)"

/* Only a settlement ends a dispute. Decisions that name no mark may be on different ones, so one
 * that is verified does not give way either. */
#define SUPERSEDED(it)                                                                             \
    "EXISTS (SELECT 1 FROM decisions AS later WHERE " SAME_COMPARISON(                             \
        "later", it) "\n"                                                                          \
                     "    AND later.number > " it ".number AND +later.verifies IS NULL\n"          \
                     "    AND (later.settles <= " it                                               \
                     ".number OR NOT " CONTESTED(it) "\n"                                          \
                                                     "    AND (" it                                \
                                                     ".mark IS NOT NULL OR NOT " CHECKED(it) ")))"
#define DISPUTED(it) CONTESTED(it) "\n    AND NOT " SUPERSEDED(it)

/* clang-format off */
static const char CONCLUSIONS[] =
    "conclusions AS SELECT *, -- each decision, and what has become of it\n"
    "  " SUPERSEDED("it") " AS superseded,\n"
    "  " DISPUTED("it") " AS disputed, -- and not yet settled\n"
    "  CASE WHEN " CONTESTED("it") "\n"
    "    OR EXISTS (SELECT 1 FROM decisions AS earlier WHERE " SAME_COMPARISON("earlier", "it") "\n"
    "    AND it.mark IS NOT NULL AND earlier.number < it.number AND " DISPUTED("earlier") ") THEN 2\n"
    "  WHEN " CHECKED("it") " OR EXISTS (SELECT 1 FROM decisions\n"
    "    WHERE (number = it.settles OR verifies = it.settles) AND conclusion = it.conclusion) THEN 1\n"
    "  ELSE 0 END AS standing -- 0 unverified, 1 verified, 2 disputed\n"
    "FROM decisions AS it WHERE +verifies IS NULL";
/* clang-format on */

void wh_create_views(wh_database *database, const char *kind)
{
    char *script =
        sqlite3_mprintf("CREATE %s VIEW %s; CREATE %s VIEW %s", kind, LATENTS, kind, CONCLUSIONS);
    if (script)
        wh_run_script(database, script);
    else
        wh_database_fail_memory(database);
    sqlite3_free(script);
}

whorl_status wh_upgrade_to_marks(const whorl_gallery *gallery, whorl_error *error)
{
    wh_database *database = gallery->database;
    WH_TRY(wh_translate_casework(gallery, error));
    sqlite3_stmt *reopened = wh_query_all(database, "SELECT number FROM reopened");
    while (wh_next_row(database, reopened))
        wh_audit_note(gallery, &(wh_event){.kind = "latent_reopen",
                                           .latent = sqlite3_column_int64(reopened, 0)});
    const char *const steps[] = {CLEAR, MARKS, FINDINGS, FILL};
    for (size_t i = 0; i < WH_COUNT(steps); i++)
        wh_run_script(database, steps[i]);
    wh_drop_translation(database);
    wh_run_script(database, BOOKKEEPING);
    wh_create_views(database, "");
    wh_add_examinations(database, false);
    return WHORL_OK;
}

/* The temporary database's own version says which commit of the gallery it was made from. */
static whorl_status refresh_translation(const whorl_gallery *gallery, whorl_error *error)
{
    wh_database *database = gallery->database;
    const bool old = wh_ask_integer(database, "PRAGMA user_version") < WH_FIRST_SCHEMA_OF_MARKS;
    const int64_t commit =
        old ? wh_ask_integer(database, "PRAGMA data_version") % INT32_MAX + 1 : 0;
    if (wh_ask_integer(database, "PRAGMA temp.user_version") == commit)
        return WHORL_OK;
    char label[64];
    snprintf(label, sizeof label, "PRAGMA temp.user_version = %d", (int)commit);
    wh_run_script(database, "PRAGMA query_only = OFF");
    wh_run_script(database, label);
    wh_drop_temporary_examinations(database);
    wh_drop_translation(database);
    if (!old)
        return WHORL_OK;
    WH_TRY(wh_translate_casework(gallery, error));
    wh_add_examinations(database, true);
    return WHORL_OK;
}

whorl_status wh_schema_present(const whorl_gallery *gallery, whorl_error *error)
{
    wh_database *database = gallery->database;
    if (!gallery->opened_old)
        return WHORL_OK;
    wh_database_begin_read(database);
    const whorl_status status =
        wh_database_end(database, refresh_translation(gallery, error), error);
    wh_run_script(database, "PRAGMA query_only = ON");
    return status;
}
