/* The casework that a removal would touch. The schema's triggers are what then touches it. */
#include "casework/reviews.h"
#include "casework/views.h"
#include "gallery/remove.h"
#include "whorl/expunge.h"

/* ?1 is the person, and ?2 the record if the person is to stay. */
#define IS_ERASED                                                                                  \
    "person = ?1 AND (?2 IS NULL OR print IN (SELECT number FROM prints WHERE record = ?2))"
#define ERASED_PRINTS                                                                              \
    "(SELECT prints.number FROM records JOIN prints ON record = records.number"                    \
    " WHERE person = ?1 AND (?2 IS NULL OR record = ?2))"
#define LOSES_NOTE "?2 IS NULL AND coalesce(note, '') != ''"

/* clang-format off */
static const char TOUCHED[] =
    "WITH touched (mark, identified, conclusion, noted, hit, comparison, review) AS ("
    "  SELECT mark, 0, 1, " LOSES_NOTE ", 0, 0, 0 FROM decisions WHERE " IS_ERASED
    "  UNION ALL SELECT mark, 0, 1, " LOSES_NOTE ", 0, 0, 0 FROM decisions WHERE person IS NOT ?1"
    "   AND ?2 IS NULL AND subject = (SELECT id FROM people WHERE number = ?1)"
    "  UNION ALL SELECT latent, 0, 0, " LOSES_NOTE ", 1, 0, 0 FROM hits WHERE " IS_ERASED
    "  UNION ALL SELECT number, 1, 0, 0, 0, 0, 0 FROM marks WHERE person = ?1 AND ?2 IS NULL"
    "  UNION ALL SELECT mark, 0, 0, 0, 0, 1, 0 FROM comparisons"
    "   JOIN analyses ON analysis = analyses.number WHERE print IN " ERASED_PRINTS
    "  UNION ALL SELECT mark, 0, 0, 0, 0, 0, 1 FROM reviews WHERE print IN " ERASED_PRINTS ")"
    " SELECT mark, cases.id, exhibits.name, marks.name, max(identified), sum(conclusion), sum(noted),"
    " sum(hit), sum(comparison), max(review) FROM touched"
    " LEFT JOIN marks ON mark = marks.number LEFT JOIN images ON image = images.number"
    " LEFT JOIN exhibits ON exhibit = exhibits.number LEFT JOIN cases ON case_number = cases.number"
    " WHERE NOT " WH_WITHHELD("cases.number") " GROUP BY mark ORDER BY cases.id, mark";
#define COUNT_SHOWN(reports) \
    "SELECT count(*) FROM reports AS it WHERE number IN (" reports ")" \
    " AND NOT " WH_WITHHELD("it.case_number")
/* clang-format on */

typedef struct visitor {
    whorl_touched_visitor visit;
    void *user;
} visitor;

static whorl_status survey(const whorl_gallery *gallery, const char *id, int64_t record,
                           visitor each, whorl_removal_preview *preview, whorl_error *error)
{
    wh_database *database = gallery->database;
    int64_t person;
    WH_TRY(wh_count_removal(gallery, id, record, &person, &preview->removal, error));
    if (preview->removal.person)
        preview->reports = (uint64_t)wh_ask(
            database, COUNT_SHOWN("SELECT report FROM report_subjects WHERE id = ?"), wh_text(id));
    else
        preview->reports = (uint64_t)wh_ask(database, COUNT_SHOWN(WH_REPORTS_OF_RECORD),
                                            wh_text(id), wh_integer(record));
    sqlite3_stmt *rows = wh_query(database, TOUCHED, wh_integer(person),
                                  preview->removal.person ? wh_null() : wh_integer(record));
    while (wh_next_row(database, rows)) {
        const whorl_touched_mark mark = {.mark = sqlite3_column_int64(rows, 0),
                                         .case_id = wh_column_text(rows, 1),
                                         .exhibit = wh_column_text(rows, 2),
                                         .name = wh_column_text(rows, 3),
                                         .identified = sqlite3_column_int(rows, 4),
                                         .conclusions = (uint64_t)sqlite3_column_int64(rows, 5),
                                         .notes = (uint64_t)sqlite3_column_int64(rows, 6),
                                         .hits = (uint64_t)sqlite3_column_int64(rows, 7),
                                         .comparisons = (uint64_t)sqlite3_column_int64(rows, 8),
                                         .in_review = sqlite3_column_int(rows, 9)};
        preview->marks += mark.mark != 0;
        preview->conclusions += mark.conclusions;
        preview->notes += mark.notes;
        preview->hits += mark.hits;
        if (mark.mark && each.visit)
            each.visit(each.user, &mark);
    }
    return WHORL_OK;
}

whorl_status whorl_gallery_preview_removal(whorl_gallery *gallery, const char *id, int64_t record,
                                           whorl_touched_visitor visit, void *user,
                                           whorl_removal_preview *preview, whorl_error *error)
{
    *preview = (whorl_removal_preview){0};
    WH_TRY(wh_begin_view(gallery, error));
    return wh_database_end(gallery->database,
                           survey(gallery, id, record, (visitor){visit, user}, preview, error),
                           error);
}
