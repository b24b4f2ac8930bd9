/* The tables of schemas 1 and 2; schema_marks.c replaces those of casework. SQLite keeps the
 * comments, so a gallery explains itself to any SQL shell. */
#include "gallery/schema.h"

#include <stdio.h>

#include "gallery/index/part.h"

enum {
    APPLICATION_ID = 0x5748524C
}; /* "WHRL" */

#define QUOTE(text) #text
#define TEXT_OF(constant) QUOTE(constant)
#define PART_PRINTS TEXT_OF(WH_PART_PRINTS)
#define DOOM_PART "UPDATE index_parts SET token = random(), doomed = 1 WHERE part "

static const char GALLERY[] =
    "CREATE TABLE gallery (\n"
    "  identity BLOB NOT NULL, -- random; ties derived files to this gallery\n"
    "  created TEXT NOT NULL DEFAULT " WH_SQL_NOW "\n"
    ") STRICT;"
    "INSERT INTO gallery (identity) VALUES (randomblob(16));"
    "CREATE TABLE index_parts (\n"
    "  part INTEGER PRIMARY KEY, -- a print's number / " PART_PRINTS "\n"
    "  token INTEGER NOT NULL, -- drawn anew at each change; the part's file must bear it\n"
    "  doomed INTEGER NOT NULL -- the file may hold what was removed, and is yet to be deleted\n"
    ") STRICT;"
    "CREATE TABLE loose_sources (\n"
    "  sha256 BLOB PRIMARY KEY -- a source file to delete, unless a record or latent keeps it\n"
    ") STRICT, WITHOUT ROWID;";

static const char PEOPLE[] =
    "CREATE TABLE people (\n"
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  id TEXT NOT NULL UNIQUE,\n"
    "  collection TEXT NOT NULL,\n"
    "  checksum BLOB -- SHA-256 over this row and the person's metadata\n"
    ") STRICT;"
    "CREATE TABLE metadata (\n"
    "  person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,\n"
    "  key TEXT NOT NULL,\n"
    "  value TEXT NOT NULL,\n"
    "  PRIMARY KEY (person, key)\n"
    ") STRICT, WITHOUT ROWID;"
    "CREATE TABLE records (\n"
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,\n"
    "  enrolled TEXT NOT NULL DEFAULT " WH_SQL_NOW ",\n"
    "  sha256 BLOB NOT NULL, -- of the source file or, without one, of the prints\n"
    "  source_name TEXT,\n"
    "  source_size INTEGER, -- NULL without a source file\n"
    "  source_kept INTEGER NOT NULL DEFAULT 0,\n"
    "  source_ppi REAL, -- from here on, what was said of the file at enrolment, or NULL\n"
    "  source_ppi_y REAL, -- if it differs\n"
    "  source_format TEXT,\n"
    "  source_width INTEGER, -- of raw pixels\n"
    "  source_height INTEGER,\n"
    "  source_position INTEGER,\n"
    "  source_impression INTEGER,\n"
    "  checksum BLOB -- SHA-256 over the person's id, this row and its prints\n"
    ") STRICT;"
    "CREATE INDEX records_by_person ON records (person);"
    "CREATE INDEX records_by_source ON records (sha256, source_size) WHERE source_kept;"
    "CREATE TABLE prints (\n"
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,\n"
    "  source_print INTEGER NOT NULL, -- its place in the source file, from 0\n"
    "  outline TEXT, -- x,y,x,y,... in that image's pixels, for a finger cut from a slap\n"
    "  position INTEGER NOT NULL, -- these two are ANSI/NIST-ITL codes\n"
    "  impression INTEGER NOT NULL,\n"
    "  ppi REAL NOT NULL,\n"
    "  origin INTEGER NOT NULL, -- 0 extracted, 1 imported, 2 marked by hand, 3 synthetic\n"
    "  extractor_version INTEGER NOT NULL,\n"
    "  minutiae INTEGER NOT NULL,\n"
    "  template BLOB NOT NULL\n"
    ") STRICT;"
    "CREATE INDEX prints_by_record ON prints (record);"
    "CREATE INDEX prints_by_extractor ON prints (extractor_version) WHERE origin = 0;";

static const char CASES[] =
    "CREATE TABLE cases (\n"
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  id TEXT NOT NULL UNIQUE,\n"
    "  opened TEXT NOT NULL DEFAULT " WH_SQL_NOW "\n"
    ") STRICT;"
    "CREATE TABLE latents (\n"
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  case_number INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,\n"
    "  exhibit TEXT NOT NULL,\n"
    "  name TEXT NOT NULL, -- tells apart the marks on one exhibit\n"
    "  added TEXT NOT NULL DEFAULT " WH_SQL_NOW ",\n"
    "  solved TEXT, -- when; NULL while unsolved\n"
    "  person INTEGER REFERENCES people ON DELETE SET NULL,\n"
    "  sha256 BLOB NOT NULL, -- the source columns are those of records and prints\n"
    "  source_name TEXT,\n"
    "  source_size INTEGER,\n"
    "  source_kept INTEGER NOT NULL DEFAULT 0,\n"
    "  source_ppi REAL,\n"
    "  source_ppi_y REAL,\n"
    "  source_format TEXT,\n"
    "  source_width INTEGER,\n"
    "  source_height INTEGER,\n"
    "  source_print INTEGER NOT NULL,\n"
    "  searched_to INTEGER NOT NULL DEFAULT 0, -- the last print that its markup has met\n"
    "  UNIQUE (case_number, exhibit, name)\n"
    ") STRICT;"
    "CREATE INDEX latents_by_person ON latents (person);"
    "CREATE INDEX latents_unsolved ON latents (searched_to) WHERE solved IS NULL;"
    "CREATE INDEX latents_by_source ON latents (sha256, source_size) WHERE source_kept;"
    "CREATE TABLE markups (\n"
    "  latent INTEGER NOT NULL REFERENCES latents ON DELETE CASCADE,\n"
    "  revision INTEGER NOT NULL, -- from 1; the highest is the one searched\n"
    "  saved TEXT NOT NULL DEFAULT " WH_SQL_NOW ",\n"
    "  author TEXT,\n"
    "  origin INTEGER NOT NULL,\n"
    "  extractor_version INTEGER NOT NULL,\n"
    "  annotations TEXT NOT NULL, -- JSON: the region, the tone and the steering\n"
    "  template BLOB NOT NULL,\n"
    "  checksum BLOB, -- SHA-256 over the latent's names and source, and this row\n"
    "  PRIMARY KEY (latent, revision)\n"
    ") STRICT;"
    "CREATE TABLE hits (\n"
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  latent INTEGER NOT NULL REFERENCES latents ON DELETE CASCADE,\n"
    "  person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,\n"
    "  print INTEGER NOT NULL, -- the person's best; it may have been erased since\n"
    "  position INTEGER NOT NULL,\n"
    "  revision INTEGER NOT NULL,\n"
    "  score REAL NOT NULL,\n"
    "  fmr REAL NOT NULL,\n"
    "  fpir REAL NOT NULL, -- over all the comparisons of the search that found it\n"
    "  found TEXT NOT NULL DEFAULT " WH_SQL_NOW ",\n"
    "  verdict INTEGER NOT NULL DEFAULT 0, -- 0 waiting, 1 excluded, 2 confirmed\n"
    "  decided TEXT,\n"
    "  examiner TEXT,\n"
    "  note TEXT,\n"
    "  UNIQUE (latent, person)\n"
    ") STRICT;"
    "CREATE INDEX hits_by_person ON hits (person);";

static const char UNLOGGED[] =
    "CREATE TABLE unlogged ( -- changes on their way to the audit log, whose columns these are\n"
    "  number INTEGER PRIMARY KEY,\n"
    "  tag INTEGER NOT NULL DEFAULT (random()),\n"
    "  time TEXT NOT NULL DEFAULT " WH_SQL_NOW ",\n"
    "  actor TEXT NOT NULL,\n"
    "  kind TEXT NOT NULL,\n"
    "  version TEXT NOT NULL,\n"
    "  person INTEGER NOT NULL,\n"
    "  record INTEGER NOT NULL,\n"
    "  latent INTEGER NOT NULL,\n"
    "  probe TEXT NOT NULL,\n"
    "  details TEXT NOT NULL,\n"
    "  candidates TEXT NOT NULL\n"
    ") STRICT;";

/* In the database itself, so that no change can forget the index or a source file. */
static const char BOOKKEEPING[] =
    "CREATE VIEW kept_sources AS\n"
    "  SELECT sha256, source_size FROM records WHERE source_kept UNION ALL\n"
    "  SELECT sha256, source_size FROM latents WHERE source_kept;"
    "CREATE TRIGGER print_added AFTER INSERT ON prints BEGIN\n"
    "  INSERT INTO index_parts VALUES (new.number / " PART_PRINTS ", random(), 0)\n"
    "  ON CONFLICT DO UPDATE SET token = random(); END;"
    "CREATE TRIGGER print_removed AFTER DELETE ON prints BEGIN\n"
    "  " DOOM_PART "= old.number / " PART_PRINTS "; END;"
    "CREATE TRIGGER print_changed AFTER UPDATE ON prints BEGIN\n"
    "  " DOOM_PART "= old.number / " PART_PRINTS "; END;"
    "CREATE TRIGGER person_changed AFTER UPDATE OF id, collection ON people BEGIN\n"
    "  " DOOM_PART "IN (SELECT prints.number / " PART_PRINTS "\n"
    "  FROM records JOIN prints ON record = records.number WHERE person = old.number); END;"
    "CREATE TRIGGER record_removed AFTER DELETE ON records WHEN old.source_kept\n"
    "  BEGIN INSERT OR IGNORE INTO loose_sources VALUES (old.sha256); END;"
    "CREATE TRIGGER latent_removed AFTER DELETE ON latents WHEN old.source_kept\n"
    "  BEGIN INSERT OR IGNORE INTO loose_sources VALUES (old.sha256); END;";

#define ERASE_NOTES "UPDATE decisions SET note = NULL, salt = NULL WHERE note != '' AND "

static const char DECISIONS[] =
    "CREATE TABLE decisions ( -- and their verifications; no row is ever deleted\n"
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  verifies INTEGER REFERENCES decisions, -- NULL for a decision\n"
    "  time TEXT NOT NULL DEFAULT " WH_SQL_NOW ",\n"
    "  examiner TEXT NOT NULL,\n"
    "  authenticated INTEGER NOT NULL, -- 0 if that name was only claimed\n"
    "  probe TEXT NOT NULL, -- the SHA-256 of the mark's file\n"
    "  probe_print INTEGER, -- its place in that file, from 1\n"
    "  latent INTEGER REFERENCES latents ON DELETE SET NULL,\n"
    "  person INTEGER REFERENCES people ON DELETE SET NULL,\n"
    "  print INTEGER NOT NULL, -- it may have been erased since\n"
    "  position INTEGER NOT NULL,\n"
    "  conclusion INTEGER NOT NULL, -- 1 identification, 2 exclusion, 3 inconclusive\n"
    "  note TEXT, -- NULL once erased\n"
    "  salt TEXT DEFAULT (hex(randomblob(16))) -- the log has the SHA-256 of salt || note\n"
    ") STRICT;"
    "CREATE INDEX decisions_by_probe ON decisions (probe);"
    "CREATE INDEX decisions_by_person ON decisions (person);"
    "CREATE INDEX decisions_by_latent ON decisions (latent) WHERE latent IS NOT NULL;"
    "CREATE INDEX verifications ON decisions (verifies) WHERE verifies IS NOT NULL;"
    "CREATE TRIGGER person_notes_erased BEFORE DELETE ON people BEGIN\n"
    "  " ERASE_NOTES "person = old.number; END;"
    "CREATE TRIGGER latent_notes_erased BEFORE DELETE ON latents BEGIN\n"
    "  " ERASE_NOTES "latent = old.number; END;";

static whorl_status add_decisions(const whorl_gallery *gallery, whorl_error *error)
{
    (void)error;
    wh_run_script(gallery->database, DECISIONS);
    return WHORL_OK;
}

/* What brings each schema to the next. A released one is never edited: raise WH_SCHEMA_VERSION and
 * add a step here. tests/gallery/version-* must go on opening, for reading as well. */
static whorl_status (*const UPGRADES[WH_SCHEMA_VERSION])(const whorl_gallery *, whorl_error *) = {
    [1] = add_decisions,
    [2] = wh_upgrade_to_marks,
};

static whorl_status check_version(const whorl_gallery *gallery, whorl_error *error)
{
    wh_database *database = gallery->database;
    if (wh_database_is_blank(database))
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no such gallery", gallery->folder);
    const int64_t version = wh_ask_integer(database, "PRAGMA user_version");
    if (wh_ask_integer(database, "PRAGMA application_id") != APPLICATION_ID || version < 1)
        return wh_fail(error, WHORL_ERR_FORMAT, "%s: not a gallery: another program made its %s",
                       gallery->folder, WH_DATABASE_FILE);
    if (version > WH_SCHEMA_VERSION)
        return wh_fail(
            error, WHORL_ERR_VERSION,
            "%s: the gallery has schema %d, and this Whorl reads up to %d; upgrade Whorl",
            gallery->folder, (int)version, WH_SCHEMA_VERSION);
    return WHORL_OK;
}

static void create_first_schema(wh_database *database)
{
    char labels[128];
    snprintf(labels, sizeof labels, "PRAGMA application_id = %d; PRAGMA user_version = 1",
             APPLICATION_ID);
    wh_run_script(database, labels);
    wh_run_script(database, GALLERY);
    wh_run_script(database, PEOPLE);
    wh_run_script(database, CASES);
    wh_run_script(database, UNLOGGED);
    wh_run_script(database, BOOKKEEPING);
}

/* It looks again at what there is, since another writer may have come first. */
static whorl_status bring_up_to_date(const whorl_gallery *gallery, whorl_error *error)
{
    wh_database *database = gallery->database;
    if (wh_database_is_blank(database))
        create_first_schema(database);
    for (int64_t version = wh_ask_integer(database, "PRAGMA user_version");
         version >= 1 && version < WH_SCHEMA_VERSION; version++) {
        char label[64];
        snprintf(label, sizeof label, "PRAGMA user_version = %d", (int)version + 1);
        WH_TRY(UPGRADES[version](gallery, error));
        wh_run_script(database, label);
    }
    return WHORL_OK;
}

static whorl_status check_schema(const whorl_gallery *gallery, bool *old, whorl_error *error)
{
    wh_database_begin_read(gallery->database);
    *old = wh_ask_integer(gallery->database, "PRAGMA user_version") < WH_SCHEMA_VERSION;
    return wh_database_end(gallery->database, check_version(gallery, error), error);
}

whorl_status wh_schema_prepare(whorl_gallery *gallery, bool create, whorl_error *error)
{
    bool old;
    const whorl_status status = check_schema(gallery, &old, error);
    gallery->opened_old = old && !gallery->writable;
    if (status == WHORL_OK ? !old || !gallery->writable : status != WHORL_ERR_NOT_FOUND || !create)
        return status;
    wh_database_begin_write(gallery->database);
    WH_TRY(wh_database_end(gallery->database, bring_up_to_date(gallery, error), error));
    return check_schema(gallery, &old, error);
}
