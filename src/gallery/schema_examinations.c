/* The rest of schema 3: who has a case, and the examiners' work on its marks. */
#include "gallery/schema.h"

static const char COLUMNS[] =
    "ALTER TABLE cases ADD COLUMN title TEXT /* NULL if it was made only to hold a latent */;"
    "ALTER TABLE cases ADD COLUMN owner TEXT;"
    "ALTER TABLE cases ADD COLUMN note TEXT;"
    "ALTER TABLE cases ADD COLUMN closed TEXT /* when; NULL while it is open */;"
    "ALTER TABLE cases ADD COLUMN imported TEXT /* when, if it came from another gallery */;"
    "ALTER TABLE exhibits ADD COLUMN description TEXT /* NULL as a case's title is */;"
    "ALTER TABLE images ADD COLUMN received TEXT /* likewise */;"
    "ALTER TABLE images ADD COLUMN received_by TEXT;"
    "ALTER TABLE images ADD COLUMN width INTEGER;"
    "ALTER TABLE images ADD COLUMN height INTEGER;"
    "ALTER TABLE images ADD COLUMN ppi REAL /* as an examiner gave it */;"
    "ALTER TABLE images ADD COLUMN ruler TEXT /* JSON: the line that gave it */;"
    "ALTER TABLE marks ADD COLUMN marked_by TEXT;"
    "ALTER TABLE marks ADD COLUMN linked INTEGER /* the revision that has met other latents */;"
    "ALTER TABLE decisions ADD COLUMN blind INTEGER NOT NULL DEFAULT 0"
    " /* it is to be verified blind or, of a verification or settlement, was made so */;"
    "ALTER TABLE decisions ADD COLUMN basis TEXT /* JSON: its analysis and pairs, until erased */;"
    "ALTER TABLE decisions ADD COLUMN subject TEXT"
    " /* in an imported case, the id of someone who is not enrolled here */;";

/* Each %s is the database's name. */
static const char *const TABLES[] = {
    "CREATE TABLE %s.analyses ( -- one for each mark and examiner\n"
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  mark INTEGER NOT NULL REFERENCES marks ON DELETE CASCADE,\n"
    "  examiner TEXT NOT NULL,\n"
    "  reviewing INTEGER NOT NULL, -- made as a verifier or a third examiner\n"
    "  version INTEGER NOT NULL, -- rises with each save\n"
    "  saved TEXT NOT NULL,\n"
    "  value TEXT, -- as in the document\n"
    "  frozen TEXT, -- when\n"
    "  searched TEXT, -- JSON: the search that gave its candidates\n"
    "  document TEXT NOT NULL, -- JSON\n"
    "  frozen_document TEXT -- as it was then; it never changes\n"
    ") STRICT",
    "CREATE INDEX %s.analyses_by_mark ON analyses (mark, examiner, reviewing, frozen, value)",
    "CREATE TABLE %s.extractions ( -- a cache, in the form of markups\n"
    "  number INTEGER PRIMARY KEY,\n"
    "  mark INTEGER NOT NULL REFERENCES marks ON DELETE CASCADE,\n"
    "  recipe TEXT NOT NULL, -- the SHA-256 of all that went into it\n"
    "  annotations TEXT NOT NULL,\n"
    "  template BLOB NOT NULL,\n"
    "  UNIQUE (mark, recipe)\n"
    ") STRICT",
    "CREATE TABLE %s.candidates ( -- of an analysis's last search\n"
    "  analysis INTEGER NOT NULL REFERENCES analyses ON DELETE CASCADE,\n"
    "  rank INTEGER NOT NULL,\n"
    "  print INTEGER NOT NULL REFERENCES prints ON DELETE CASCADE,\n"
    "  score REAL NOT NULL,\n"
    "  fmr REAL NOT NULL,\n"
    "  fpir REAL NOT NULL,\n"
    "  PRIMARY KEY (analysis, rank)\n"
    ") STRICT, WITHOUT ROWID",
    "CREATE INDEX %s.candidates_by_print ON candidates (print)",
    "CREATE TABLE %s.comparisons (\n"
    "  analysis INTEGER NOT NULL REFERENCES analyses ON DELETE CASCADE,\n"
    "  print INTEGER NOT NULL REFERENCES prints ON DELETE CASCADE,\n"
    "  version INTEGER NOT NULL,\n"
    "  saved TEXT NOT NULL,\n"
    "  document TEXT NOT NULL, -- JSON: the print's features, and the pairs\n"
    "  PRIMARY KEY (analysis, print)\n"
    ") STRICT",
    "CREATE INDEX %s.comparisons_by_print ON comparisons (print)",
    "CREATE TABLE %s.reviews ( -- the decisions that wait for a verifier or a third examiner\n"
    "  decision INTEGER PRIMARY KEY REFERENCES decisions,\n"
    "  mark INTEGER NOT NULL REFERENCES marks ON DELETE CASCADE,\n"
    "  case_number INTEGER NOT NULL,\n"
    "  print INTEGER NOT NULL,\n"
    "  dispute INTEGER NOT NULL,\n"
    "  blind INTEGER NOT NULL,\n"
    "  queued TEXT NOT NULL,\n"
    "  holder TEXT -- who has taken it\n"
    ") STRICT",
    "CREATE INDEX %s.reviews_by_mark ON reviews (mark)",
    "CREATE INDEX %s.reviews_by_case ON reviews (case_number)",
    "CREATE INDEX %s.reviews_by_print ON reviews (print)",
    "CREATE INDEX %s.reviews_held ON reviews (holder) WHERE holder IS NOT NULL",
    "CREATE TABLE %s.links ( -- latents of different cases that are alike\n"
    "  earlier INTEGER NOT NULL REFERENCES marks ON DELETE CASCADE,\n"
    "  later INTEGER NOT NULL REFERENCES marks ON DELETE CASCADE,\n"
    "  score REAL NOT NULL,\n"
    "  fmr REAL NOT NULL,\n"
    "  found TEXT NOT NULL,\n"
    "  PRIMARY KEY (earlier, later)\n"
    ") STRICT, WITHOUT ROWID",
    "CREATE INDEX %s.links_by_later ON links (later)",
    "CREATE TABLE %s.reports ( -- as they were issued\n"
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  case_number INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,\n"
    "  issued TEXT NOT NULL,\n"
    "  author TEXT NOT NULL,\n"
    "  last_mark INTEGER NOT NULL, -- it shows the case's marks up to this one\n"
    "  sha256 TEXT NOT NULL,\n"
    "  html BLOB -- NULL once a mark, a print or a person in it is erased\n"
    ") STRICT",
    "CREATE INDEX %s.reports_by_case ON reports (case_number)",
    "CREATE TABLE %s.report_subjects ( -- the people whom a report names\n"
    "  report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,\n"
    "  id TEXT NOT NULL,\n"
    "  PRIMARY KEY (report, id)\n"
    ") STRICT, WITHOUT ROWID",
    "CREATE INDEX %s.report_subjects_by_id ON report_subjects (id)",
    "CREATE TABLE %s.laboratory (heading TEXT NOT NULL) STRICT",
};

/* A case goes to whoever first kept a latent in it. */
static const char FILL[] =
    "UPDATE marks SET marked_by = (SELECT author FROM markups WHERE latent = number"
    " AND revision = 1);"
    "UPDATE cases SET owner = first.marked_by FROM (SELECT case_number, marked_by,"
    " min(marks.number) FROM marks JOIN images ON image = images.number"
    " JOIN exhibits ON exhibit = exhibits.number GROUP BY case_number) AS first"
    " WHERE first.case_number = cases.number;"
    "INSERT INTO reviews " WH_REVIEWS_DUE ";";

/* A dispute outlives its print, and with nothing left to compare is no longer blind. */
static const char ERASURE[] =
    "CREATE INDEX decisions_by_subject ON decisions (subject) WHERE subject IS NOT NULL;"
    "CREATE TRIGGER print_work_erased AFTER DELETE ON prints BEGIN\n"
    "  UPDATE decisions SET basis = NULL WHERE print = old.number AND basis IS NOT NULL;\n"
    "  DELETE FROM reviews WHERE print = old.number AND NOT dispute;\n"
    "  UPDATE reviews SET blind = 0, holder = NULL WHERE print = old.number; END;"
    "CREATE TRIGGER person_work_erased AFTER DELETE ON people BEGIN\n"
    "  UPDATE decisions SET subject = NULL, basis = NULL, note = NULL, salt = NULL\n"
    "  WHERE subject = old.id;\n"
    "  UPDATE reports SET html = NULL\n"
    "  WHERE number IN (SELECT report FROM report_subjects WHERE id = old.id);\n"
    "  DELETE FROM report_subjects WHERE id = old.id; END;"
    "CREATE TRIGGER mark_work_erased BEFORE DELETE ON marks BEGIN\n"
    "  UPDATE decisions SET subject = NULL, basis = NULL WHERE mark = old.number;\n"
    "  UPDATE reports SET html = NULL WHERE last_mark >= old.number AND case_number =\n"
    "  (SELECT case_number FROM images JOIN exhibits ON exhibit = exhibits.number\n"
    "  WHERE images.number = old.image); END;"
    "CREATE TRIGGER report_erased AFTER UPDATE OF html ON reports BEGIN\n"
    "  DELETE FROM report_subjects WHERE report = old.number; END;";

void wh_add_examinations(wh_database *database, bool temporary)
{
    if (temporary)
        wh_run_script(database, "CREATE TEMP TABLE cases (number INTEGER PRIMARY KEY, id, opened);"
                                "INSERT INTO temp.cases SELECT * FROM main.cases");
    wh_run_script(database, COLUMNS);
    for (size_t i = 0; i < WH_COUNT(TABLES); i++) {
        char *sql = sqlite3_mprintf(TABLES[i], temporary ? "temp" : "main");
        if (sql)
            wh_run_script(database, sql);
        else
            wh_database_fail_memory(database);
        sqlite3_free(sql);
    }
    wh_run_script(database, FILL);
    if (!temporary)
        wh_run_script(database, ERASURE);
}

void wh_drop_temporary_examinations(wh_database *database)
{
    wh_run_script(database,
                  "DROP TABLE IF EXISTS temp.laboratory; DROP TABLE IF EXISTS temp.report_subjects;"
                  "DROP TABLE IF EXISTS temp.reports; DROP TABLE IF EXISTS temp.links;"
                  "DROP TABLE IF EXISTS temp.reviews; DROP TABLE IF EXISTS temp.comparisons;"
                  "DROP TABLE IF EXISTS temp.candidates; DROP TABLE IF EXISTS temp.extractions;"
                  "DROP TABLE IF EXISTS temp.analyses; DROP TABLE IF EXISTS temp.cases");
}
