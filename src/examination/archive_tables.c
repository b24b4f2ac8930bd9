/* The tables of an archive, each with how it is read from a gallery and written to one. */
#include "examination/archive.h"

/* ?1 is the case's number, or NULL for what is in no case. */
/* clang-format off */
#define IMAGES \
    "(SELECT number FROM images WHERE exhibit IN (SELECT number FROM exhibits" \
    " WHERE case_number = ?1) UNION ALL SELECT number FROM images WHERE ?1 IS NULL AND exhibit IS NULL)"
#define MARKS "(SELECT number FROM marks WHERE image IN " IMAGES ")"
#define ANALYSES "(SELECT number FROM analyses WHERE mark IN " MARKS ")"
#define DECISIONS \
    "(SELECT number FROM decisions WHERE mark IN " MARKS " UNION ALL SELECT number FROM decisions" \
    " WHERE ?1 IS NULL AND NOT EXISTS (SELECT 1 FROM marks WHERE number = mark))"

#define MUST(name, kind) {name, WH_AS_##kind, false, NULL}
#define MAY(name, kind) {name, WH_AS_##kind, true, NULL}
#define IN(name, table) {name, WH_AS_ROW_OF, false, table}
#define MAYBE_IN(name, table) {name, WH_AS_ROW_OF, true, table}
#define PERSON_OF(print) \
    "(SELECT person FROM prints JOIN records ON record = records.number WHERE prints.number = " print ")"

const wh_archived_table wh_archived_tables[] = {
    {"cases",
     "SELECT number, id, opened, title, owner, note, closed FROM cases WHERE number = ?1",
     "INSERT INTO cases (id, opened, title, owner, note, closed, imported)"
     " VALUES (?, ?, ?, ?, ?, ?, " WH_SQL_NOW ") RETURNING number",
     {MUST("id", NAME), MUST("opened", TIME), MAY("title", NOTE), MAY("owner", NAME),
      MAY("note", NOTE), MAY("closed", TIME)}},
    /* A print is known by its file or, if it came without one, by its count of minutiae. */
    {"prints",
     "SELECT prints.number AS number, id, position, sha256, source_print, source_kept, minutiae"
     " FROM prints CROSS JOIN records ON record = records.number"
     " CROSS JOIN people ON person = people.number WHERE prints.number IN"
     " (SELECT print FROM decisions WHERE number IN " DECISIONS
     " UNION SELECT print FROM hits WHERE latent IN " MARKS
     " UNION SELECT prints.number FROM marks CROSS JOIN records USING (person)"
     " CROSS JOIN prints ON record = records.number WHERE marks.number IN " MARKS
     " UNION SELECT print FROM comparisons WHERE analysis IN " ANALYSES ") ORDER BY 1",
     "SELECT prints.number FROM people CROSS JOIN records ON person = people.number"
     " CROSS JOIN prints ON record = records.number WHERE id = ?1 AND position = ?2"
     " AND (lower(hex(sha256)) = ?3 AND source_print = ?4 OR NOT ?5 AND minutiae = ?6)"
     " ORDER BY lower(hex(sha256)) = ?3 DESC",
     {MUST("id", NAME), MUST("position", WHOLE), MUST("sha256", SHA256), MUST("source_print", WHOLE),
      MUST("source_kept", WHOLE), MUST("minutiae", WHOLE)}},
    {"exhibits",
     "SELECT number, case_number, name, description FROM exhibits WHERE case_number = ?1 ORDER BY 1",
     "INSERT INTO exhibits (case_number, name, description) VALUES (?, ?, ?) RETURNING number",
     {IN("case_number", "cases"), MUST("name", NAME), MAY("description", NOTE)}},
    {"images",
     "SELECT number, exhibit, sha256, source_print, pixels, source_name, source_format, source_width,"
     " source_height, received, received_by, width, height, ppi, ruler AS \"ruler:json\""
     " FROM images WHERE number IN " IMAGES " ORDER BY 1",
     "INSERT INTO images (exhibit, sha256, source_print, pixels, source_name, source_format,"
     " source_width, source_height, received, received_by, width, height, ppi, ruler, source_kept)"
     " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?1 IS NOT NULL) RETURNING number",
     {MAYBE_IN("exhibit", "exhibits"), MUST("sha256", SOURCE), MUST("source_print", WHOLE),
      MAY("pixels", SHA256), MAY("source_name", ANY_TEXT), MAY("source_format", NAME),
      MAY("source_width", WHOLE), MAY("source_height", WHOLE), MAY("received", TIME),
      MAY("received_by", NAME), MAY("width", WHOLE), MAY("height", WHOLE), MAY("ppi", REAL),
      MAY("ruler", OBJECT)}},
    {"marks",
     "SELECT number, image, extent AS \"extent:json\", name, marked_by, added, solved,"
     " (SELECT id FROM people WHERE number = person) AS id, source_ppi, source_ppi_y,"
     " searched_to IS NOT NULL AS \"registered:bool\" FROM marks WHERE number IN " MARKS " ORDER BY 1",
     "INSERT INTO marks (image, extent, name, marked_by, added, solved, person, source_ppi,"
     " source_ppi_y, searched_to) VALUES (?, ?, ?, ?, ?, ?, (SELECT number FROM people"
     " WHERE id = ?), ?, ?, iif(? AND ?5 IS NOT NULL, 0, NULL)) RETURNING number",
     {IN("image", "images"), MUST("extent", EXTENT), MAY("name", NAME), MAY("marked_by", NAME),
      MAY("added", TIME), MAY("solved", TIME), MAY("id", PERSON), MAY("source_ppi", REAL),
      MAY("source_ppi_y", REAL), MUST("registered", WHOLE)}},
    {"markups",
     "SELECT latent, revision, saved, author, origin, extractor_version,"
     " annotations FROM markups WHERE latent IN " MARKS " ORDER BY 1, 2",
     "INSERT INTO markups (latent, revision, saved, author, origin, extractor_version, annotations,"
     " template) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING latent",
     {IN("latent", "marks"), MUST("revision", WHOLE), MUST("saved", TIME), MAY("author", NAME),
      MUST("origin", WHOLE), MUST("extractor_version", WHOLE), MUST("annotations", ANY_TEXT),
      MUST("revision", TEMPLATE)}},
    {"analyses",
     "SELECT number, mark, examiner, reviewing, version, saved, value, frozen,"
     " document AS \"document:json\", frozen_document AS \"frozen_document:json\""
     " FROM analyses WHERE number IN " ANALYSES " ORDER BY 1",
     "INSERT INTO analyses (mark, examiner, reviewing, version, saved, value, frozen, document,"
     " frozen_document) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING number",
     {IN("mark", "marks"), MUST("examiner", NAME), MUST("reviewing", WHOLE), MUST("version", WHOLE),
      MUST("saved", TIME), MAY("value", NAME), MAY("frozen", TIME), MUST("document", ANALYSIS),
      MAY("frozen_document", ANALYSIS)}},
    {"comparisons",
     "SELECT analysis, print, version, saved, document AS \"document:json\" FROM comparisons"
     " WHERE analysis IN " ANALYSES " ORDER BY 1, 2",
     "INSERT OR IGNORE INTO comparisons SELECT ?, ?, ?, ?, ? WHERE ?2 > 0",
     {IN("analysis", "analyses"), MUST("print", PRINT), MUST("version", WHOLE), MUST("saved", TIME),
      MUST("document", COMPARISON)}},
    {"decisions",
     "SELECT number, verifies, settles, mark, print, " WH_SUBJECT_ID " AS id, position, time,"
     " examiner, probe, probe_print, conclusion, note, extent AS \"extent:json\", blind,"
     " basis AS \"basis:json\" FROM decisions WHERE number IN " DECISIONS " ORDER BY 1",
     "INSERT INTO decisions (verifies, settles, mark, print, subject, position, time, examiner,"
     " probe, probe_print, conclusion, note, extent, blind, basis, authenticated, person)"
     " SELECT ?, ?, ?, ?, iif(?4 > 0, NULL, ?5), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, "
     PERSON_OF("?4")
     " RETURNING number",
     {MAYBE_IN("verifies", "decisions"), MAYBE_IN("settles", "decisions"),
      {"mark", WH_AS_ROW_UNLESS_ERASED, true, "marks"},
      MUST("print", PRINT), MAY("id", NAME), MUST("position", WHOLE), MUST("time", TIME),
      MUST("examiner", NAME), MUST("probe", SHA256), MAY("probe_print", WHOLE),
      MUST("conclusion", WHOLE), MAY("note", NOTE), MAY("extent", EXTENT), MUST("blind", WHOLE),
      MAY("basis", OBJECT)}},
    {"hits",
     "SELECT latent, print, position, revision, score, fmr, fpir, found, verdict, decided, examiner,"
     " note FROM hits WHERE latent IN " MARKS " ORDER BY number",
     "INSERT OR IGNORE INTO hits (latent, print, position, revision, score, fmr, fpir, found,"
     " verdict, decided, examiner, note, person) SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
     PERSON_OF("?2") " WHERE ?2 > 0",
     {IN("latent", "marks"), MUST("print", PRINT), MUST("position", WHOLE), MUST("revision", WHOLE),
      MUST("score", REAL), MUST("fmr", REAL), MUST("fpir", REAL), MUST("found", TIME),
      MUST("verdict", WHOLE), MAY("decided", TIME), MAY("examiner", NAME), MAY("note", NOTE)}},
    {"reports",
     "SELECT number, case_number, issued, author, sha256, length(html) IS NULL AS \"erased:bool\""
     " FROM reports WHERE case_number = ?1 ORDER BY 1",
     "INSERT INTO reports (case_number, issued, author, sha256, html, last_mark)"
     " VALUES (?, ?, ?, ?, ?, (SELECT coalesce(max(number), 0) FROM marks)) RETURNING number",
     {IN("case_number", "cases"), MUST("issued", TIME), MUST("author", NAME), MUST("sha256", SHA256),
      MUST("sha256", REPORT)}},
    {"report_subjects",
     "SELECT report, id FROM report_subjects"
     " WHERE report IN (SELECT number FROM reports WHERE case_number = ?1) ORDER BY 1, 2",
     "INSERT INTO report_subjects VALUES (?, ?)",
     {IN("report", "reports"), MUST("id", NAME)}},
    {0},
};
/* clang-format on */
