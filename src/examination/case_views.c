/* A case, the lists of cases and marks, and what waits for an examiner. */
#include "examination/cases.h"

enum {
    USUAL_PAGE = 50,
    MAX_PAGE = 1000,
};

static const whorl_case_filter EVERYTHING;

#define CASE_STATE "iif(closed IS NULL, 'open', 'closed')"
#define OF_CASE                                                                                    \
    " FROM exhibits CROSS JOIN images ON exhibit = exhibits.number"                                \
    " CROSS JOIN marks ON image = images.number"

static void put_images(wh_database *database, json_t *exhibit)
{
    json_t *images = wh_put(
        database, exhibit, "images",
        wh_rows_view(database, wh_query(database,
                                        "SELECT " WH_IMAGE_SUMMARY " FROM images WHERE exhibit = ?"
                                        " ORDER BY number",
                                        wh_integer(wh_member_integer(exhibit, "exhibit")))));
    for (size_t i = 0; i < json_array_size(images); i++) {
        json_t *image = json_array_get(images, i);
        sqlite3_stmt *marks = wh_query(database,
                                       "SELECT " WH_MARK_SUMMARY " FROM" WH_MARKS_IN_CASES
                                       "WHERE marks.image = ? ORDER BY marks.number",
                                       wh_integer(wh_member_integer(image, "image")));
        wh_put(database, image, "marks", wh_rows_view(database, marks));
    }
}

json_t *wh_case_view(wh_database *database, int64_t number)
{
    const wh_value which = wh_integer(number);
    json_t *view = wh_row_view(
        database, wh_query(database,
                           "SELECT number, id AS \"case\", coalesce(title, '') AS title, owner,"
                           " coalesce(note, '') AS note, " CASE_STATE " AS state, opened, closed,"
                           " imported FROM cases WHERE number = ?",
                           which));
    sqlite3_stmt *rows = wh_query(database,
                                  "SELECT number AS exhibit, name, coalesce(description, '') AS"
                                  " description FROM exhibits WHERE case_number = ? ORDER BY 1",
                                  which);
    json_t *exhibits = wh_put(database, view, "exhibits", wh_rows_view(database, rows));
    for (size_t i = 0; i < json_array_size(exhibits); i++)
        put_images(database, json_array_get(exhibits, i));
    rows = wh_query(database,
                    "SELECT number AS report, issued, author, sha256, length(html) IS NULL"
                    " AS \"erased:bool\" FROM reports WHERE case_number = ? ORDER BY 1",
                    which);
    wh_put(database, view, "reports", wh_rows_view(database, rows));
    return view;
}

whorl_status whorl_case_describe(whorl_gallery *gallery, int64_t number, whorl_bytes *json,
                                 whorl_error *error)
{
    *json = (whorl_bytes){0};
    WH_TRY(wh_begin_view(gallery, error));
    const whorl_status status = wh_reach_case(gallery, number, WH_TO_READ, error);
    json_t *view = status == WHORL_OK ? wh_case_view(gallery->database, number) : NULL;
    return wh_end_view(gallery, status, &view, json, error);
}

int64_t wh_page_size(const whorl_case_filter *filter)
{
    return filter && filter->limit ? (int64_t)wh_min_size(filter->limit, MAX_PAGE) : USUAL_PAGE;
}

void wh_put_page(wh_database *database, json_t *view, const char *name, const char *key,
                 int64_t size, sqlite3_stmt *rows)
{
    json_t *page = wh_put(database, view, name, wh_rows_view(database, rows));
    const bool more = json_array_remove(page, (size_t)size) == 0;
    wh_put(database, view, "next",
           more ? json_incref(json_object_get(json_array_get(page, (size_t)size - 1), key))
                : json_null());
}

/* The filter's fields are the parameters, in its order. */
/* clang-format off */
#define OPENED_WITHIN \
    " AND (?4 IS NULL OR opened >= ?4) AND (?5 IS NULL OR substr(opened, 1, length(?5)) <= ?5)"
#define SHOWN(value) "iif(hidden, NULL, " value ")"

/* A withheld case is listed, so that nobody takes it for lost, but by its id alone. */
static const char CASES[] =
    "SELECT number, id AS \"case\", " CASE_STATE " AS state, opened, hidden AS \"withheld:bool\", "
    SHOWN("coalesce(title, '')") " AS title, " SHOWN("owner") " AS owner, "
    SHOWN("(SELECT count(*)" OF_CASE " WHERE case_number = it.number)") " AS marks, "
    SHOWN("(SELECT count(*)" OF_CASE " CROSS JOIN hits ON latent = marks.number"
          " WHERE case_number = it.number AND NOT verdict AND solved IS NULL)") " AS waiting_hits, "
    SHOWN("(SELECT count(*) FROM reviews WHERE case_number = it.number)") " AS reviews"
    " FROM (SELECT *, " WH_WITHHELD("cases.number") " AS hidden FROM cases) AS it"
    " WHERE number < ?6 AND (?3 IS NULL OR ?3 = " CASE_STATE ")" OPENED_WITHIN
    " AND (?2 IS NULL OR same_name(owner, ?2) AND NOT hidden)"
    " AND (?1 IS NULL OR mentions(id || iif(hidden, '', coalesce(title, '')), ?1))"
    " ORDER BY number DESC LIMIT ?7";

static const char MARKS[] =
    "SELECT " WH_MARK_SUMMARY " FROM" WH_MARKS_IN_CASES "WHERE marks.number < ?6" OPENED_WITHIN
    " AND (?2 IS NULL OR same_name(owner, ?2))"
    " AND (?1 IS NULL OR mentions(cases.id || exhibits.name || marks.name || coalesce(title, ''), ?1))"
    " AND (?3 IS NULL OR ?3 = " WH_MARK_STATE ") AND NOT " WH_WITHHELD("cases.number")
    " ORDER BY marks.number DESC LIMIT ?7";
/* clang-format on */

bool wh_begins_time(const char *text)
{
    for (const char *form = WH_TIME_FORM; *text; text++, form++)
        if (*form == '0' ? *text < '0' || *text > '9' : *text != *form)
            return false;
    return true;
}

static whorl_status check_time(const char *text, whorl_error *error)
{
    return !text || wh_begins_time(text)
               ? WHORL_OK
               : wh_fail(error, WHORL_ERR_ARGUMENT,
                         "write a time as 2031-05-17T09:30:00Z or its start, not '%.64s'", text);
}

typedef struct listing {
    const char *name, *key, *sql;
    const char *states; /* each between spaces */
} listing;

static whorl_status list(whorl_gallery *gallery, listing kind, const whorl_case_filter *filter,
                         whorl_bytes *json, whorl_error *error)
{
    wh_database *database = gallery->database;
    *json = (whorl_bytes){0};
    if (filter->state && !strstr(kind.states, wh_note(" %s ", filter->state).text))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no state '%.64s' among:%s",
                       filter->state, kind.states);
    WH_TRY(check_time(filter->since, error));
    WH_TRY(check_time(filter->until, error));
    WH_TRY(wh_begin_view(gallery, error));
    const int64_t size = wh_page_size(filter);
    json_t *view = json_object();
    wh_put_page(database, view, kind.name, kind.key, size,
                wh_query(database, kind.sql, wh_text(filter->text), wh_text(filter->owner),
                         wh_text(filter->state), wh_text(filter->since), wh_text(filter->until),
                         wh_integer(filter->after ? filter->after : INT64_MAX),
                         wh_integer(size + 1)));
    return wh_end_view(gallery, WHORL_OK, &view, json, error);
}

whorl_status whorl_case_list(whorl_gallery *gallery, const whorl_case_filter *filter,
                             whorl_bytes *json, whorl_error *error)
{
    return list(gallery, (listing){"cases", "number", CASES, " open closed "},
                filter ? filter : &EVERYTHING, json, error);
}

whorl_status whorl_mark_list(whorl_gallery *gallery, const whorl_case_filter *filter,
                             whorl_bytes *json, whorl_error *error)
{
    return list(gallery,
                (listing){"marks", "mark", MARKS,
                          " analysis no_value comparison verification dispute identified solved "},
                filter ? filter : &EVERYTHING, json, error);
}

/* clang-format off */
#define IS_MINE "(is_actor(owner) OR is_actor(marked_by))"
#define SUMMARIES(numbers) \
    "SELECT " WH_MARK_SUMMARY " FROM (" numbers " LIMIT ?) AS chosen CROSS JOIN" WH_MARKS_IN_CASES \
    "WHERE marks.number = chosen.number"

/* Each list is of marks. A hit on which there is a conclusion waits for its reviewer instead. */
static const struct {
    const char *name, *sql;
} WAITING[] = {
    {"hits", SUMMARIES(
        "SELECT marks.number FROM (SELECT latent, max(number) AS newest FROM hits WHERE NOT verdict"
        " AND NOT EXISTS (SELECT 1 FROM decisions WHERE mark = latent AND print = hits.print)"
        " GROUP BY latent) CROSS JOIN" WH_MARKS_IN_CASES "WHERE marks.number = latent"
        " AND solved IS NULL AND " IS_MINE " ORDER BY newest DESC")},
    {"disputes", SUMMARIES(
        "SELECT DISTINCT mark AS number FROM reviews AS mine WHERE dispute AND " WH_IS_PARTY("mine")
        " AND NOT " WH_WITHHELD("mine.case_number") " ORDER BY 1 DESC")},
    {"unfinished", SUMMARIES(
        "SELECT marks.number FROM" WH_MARKS_IN_CASES "WHERE closed IS NULL AND solved IS NULL"
        " AND " IS_MINE " AND (added IS NULL AND NOT " WH_HAS_ANALYSIS("")
        " OR EXISTS (SELECT 1 FROM analyses CROSS JOIN comparisons ON analysis = analyses.number"
        " WHERE mark = marks.number AND is_actor(examiner) AND NOT EXISTS (SELECT 1 FROM decisions"
        " WHERE mark = marks.number AND print = comparisons.print AND is_actor(examiner))))"
        " ORDER BY marks.number DESC")},
};
/* clang-format on */

whorl_status whorl_waiting_work(whorl_gallery *gallery, whorl_bytes *json, whorl_error *error)
{
    wh_database *database = gallery->database;
    *json = (whorl_bytes){0};
    WH_TRY(wh_begin_view(gallery, error));
    json_t *view = json_object();
    json_t *more = wh_put(database, view, "more", json_object());
    for (size_t i = 0; i <= WH_COUNT(WAITING); i++) {
        const char *name = i < WH_COUNT(WAITING) ? WAITING[i].name : "reviews";
        if (i < WH_COUNT(WAITING))
            wh_put_page(database, view, name, "mark", USUAL_PAGE,
                        wh_query(database, WAITING[i].sql, wh_integer(USUAL_PAGE + 1)));
        else
            wh_put_reviews(database, view, 0, USUAL_PAGE);
        wh_put(database, more, name, json_boolean(wh_member_integer(view, "next")));
    }
    json_object_del(view, "next");
    return wh_end_view(gallery, WHORL_OK, &view, json, error);
}
