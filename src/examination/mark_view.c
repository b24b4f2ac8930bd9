/* A mark as one examiner may see it, and the card of a print. */
#include "examination/analyses.h"

/* clang-format off */
#define OPINION(it) \
    it ".time AS time, " it ".examiner AS examiner, " it ".authenticated AS \"authenticated:bool\"," \
    " CASE " it ".conclusion WHEN 1 THEN 'identification' WHEN 2 THEN 'exclusion'" \
    " ELSE 'inconclusive' END AS conclusion, " it ".note AS note, " it ".blind AS \"blind:bool\", " \
    it ".basis AS \"basis:json\""
#define NAME_OF(person) "(SELECT value FROM metadata WHERE metadata.person = " person " AND key = 'name')"

/* The columns of a known print, and the tables that they need after one that has a `print`. */
#define KNOWN_PRINT \
    "prints.number AS print, people.id AS id, " NAME_OF("people.number") " AS name," \
    " prints.position AS position, impression"
#define KNOWN_TABLES \
    " CROSS JOIN prints ON print = prints.number CROSS JOIN records ON record = records.number" \
    " CROSS JOIN people ON records.person = people.number"

static const char DECISIONS[] =
    "SELECT number AS decision, print, " WH_SUBJECT_ID " AS id, " NAME_OF("it.person") " AS name,"
    " position, " OPINION("it") ", settles, CASE standing WHEN 0 THEN 'unverified'"
    " WHEN 1 THEN 'verified' ELSE 'disputed' END AS standing, superseded AS \"superseded:bool\","
    " disputed AS \"in_dispute:bool\" FROM conclusions AS it WHERE mark = ? ORDER BY number";
static const char VERIFICATIONS[] =
    "SELECT " OPINION("decisions") " FROM decisions WHERE verifies = ? ORDER BY number";
static const char CANDIDATES[] =
    "SELECT rank, " KNOWN_PRINT ", score, fmr, fpir FROM candidates" KNOWN_TABLES
    " WHERE analysis = ? ORDER BY rank";
static const char COMPARISONS[] =
    "SELECT " KNOWN_PRINT ", saved FROM comparisons" KNOWN_TABLES
    " WHERE analysis = ? ORDER BY saved DESC, print";
static const char HITS[] =
    "SELECT hits.number AS hit, " KNOWN_PRINT ", score, fmr, fpir, found, CASE verdict"
    " WHEN 0 THEN 'waiting' WHEN 1 THEN 'excluded' ELSE 'confirmed' END AS verdict"
    " FROM hits" KNOWN_TABLES " WHERE latent = ? ORDER BY hits.number";
/* clang-format on */

json_t *wh_decisions_view(wh_database *database, int64_t mark)
{
    json_t *list = wh_rows_view(database, wh_query(database, DECISIONS, wh_integer(mark)));
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *each = json_array_get(list, i);
        sqlite3_stmt *rows =
            wh_query(database, VERIFICATIONS, wh_integer(wh_member_integer(each, "decision")));
        wh_put(database, each, "verifications", wh_rows_view(database, rows));
    }
    return list;
}

/* A file's name, and who received it, could give the case or its examiner away. */
static json_t *blind_summary(wh_database *database, const wh_mark_access *access)
{
    return wh_row_view(
        database,
        wh_query(database,
                 "SELECT number AS mark, NULL AS name, NULL AS case_number, NULL AS \"case\","
                 " NULL AS exhibit, image, extent AS \"region:extent\", NULL AS marked_by,"
                 " 'verification' AS state, 0 AS \"registered:bool\", 0 AS waiting_hits"
                 " FROM marks WHERE number = ?",
                 wh_integer(access->mark)));
}

static void put_own_work(wh_database *database, const wh_mark_access *access, json_t *view)
{
    const wh_value analysis = wh_integer(access->analysis);
    const wh_value scored = wh_integer(access->blind ? 0 : access->analysis);
    json_t *facts = wh_row_view(
        database, wh_query(database,
                           "SELECT coalesce(version, 0) AS version, saved, frozen, frozen_document"
                           " AS \"frozen_analysis:json\", iif(?2, searched, NULL) AS"
                           " \"search:json\" FROM (SELECT 1) LEFT JOIN analyses ON number = ?1",
                           analysis, scored));
    if (json_object_update(view, facts) != 0)
        wh_database_fail_memory(database);
    json_decref(facts);
    wh_put(database, view, "candidates",
           wh_rows_view(database, wh_query(database, CANDIDATES, scored)));
    wh_put(database, view, "comparisons",
           wh_rows_view(database, wh_query(database, COMPARISONS, analysis)));
    sqlite3_stmt *held =
        wh_query(database,
                 "SELECT decision AS review, iif(dispute, 'dispute', 'verification') AS kind,"
                 " blind AS \"blind:bool\", iif(?2, print, NULL) AS print"
                 " FROM reviews WHERE mark = ?1 AND is_actor(holder) ORDER BY 1",
                 wh_integer(access->mark), wh_integer(access->frozen));
    wh_put(database, view, "reviews", wh_rows_view(database, held));
}

static whorl_status describe(const whorl_gallery *gallery, int64_t mark, json_t **view,
                             whorl_error *error)
{
    wh_database *database = gallery->database;
    wh_mark_access access;
    WH_TRY(wh_reach_mark(gallery, mark, WH_AS_REVIEWER, &access, error));
    *view = access.blind
                ? blind_summary(database, &access)
                : wh_row_view(database, wh_query(database,
                                                 "SELECT " WH_MARK_SUMMARY " FROM" WH_MARKS_IN_CASES
                                                 "WHERE marks.number = ?",
                                                 wh_integer(mark)));
    wh_put(database, *view, "blind", json_boolean(access.blind));
    json_t *analysis;
    const whorl_status status = wh_analysis_load(gallery, &access, &analysis, error);
    json_object_set_new(*view, "analysis", analysis);
    WH_TRY(status);
    put_own_work(database, &access, *view);
    const int64_t shown = access.blind ? 0 : mark;
    wh_put(database, *view, "hits",
           wh_rows_view(database, wh_query(database, HITS, wh_integer(access.frozen ? shown : 0))));
    wh_put(database, *view, "decisions", wh_decisions_view(database, shown));
    return WHORL_OK;
}

whorl_status whorl_mark_describe(whorl_gallery *gallery, int64_t mark, whorl_bytes *json,
                                 whorl_error *error)
{
    *json = (whorl_bytes){0};
    WH_TRY(wh_begin_view(gallery, error));
    json_t *view = NULL;
    return wh_end_view(gallery, describe(gallery, mark, &view, error), &view, json, error);
}

static json_t *card_view(const whorl_gallery *gallery, int64_t person)
{
    wh_database *database = gallery->database;
    json_t *view = wh_row_view(
        database,
        wh_query(database,
                 "SELECT id, collection, " NAME_OF(
                     "number") " AS name, (SELECT value"
                               " FROM metadata WHERE person = number AND key = 'born') AS born"
                               " FROM people WHERE number = ?",
                 wh_integer(person)));
    sqlite3_stmt *rows =
        wh_query(database,
                 "SELECT prints.number AS print, record, position, impression, ppi, enrolled,"
                 " source_kept AND origin IN (0, 2) AS \"has_image:bool\" FROM records"
                 " CROSS JOIN prints ON record = records.number WHERE person = ?"
                 " ORDER BY record, position, prints.number",
                 wh_integer(person));
    json_t *prints = wh_put(database, view, "prints", wh_rows_view(database, rows));
    for (size_t i = 0; i < json_array_size(prints); i++) {
        json_t *each = json_array_get(prints, i);
        wh_provenance source = {0};
        wh_provenance_find(gallery, wh_member_integer(each, "print"), &source, NULL);
        const whorl_outline *outline = &source.place.outline;
        wh_put(database, each, "outline",
               wh_corners_view(&(whorl_region){outline->corners, outline->corner_count}));
    }
    return view;
}

whorl_status whorl_print_card(whorl_gallery *gallery, int64_t print, whorl_bytes *json,
                              whorl_error *error)
{
    wh_database_begin_read(gallery->database);
    const int64_t person = wh_audit_owner(gallery->database, print).person;
    json_t *view = person ? card_view(gallery, person) : NULL;
    return wh_end_view(gallery, person ? WHORL_OK : wh_fail_unknown_print(gallery, print, error),
                       &view, json, error);
}
