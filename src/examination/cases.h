/* What the files on cases share. All need a transaction. */
#ifndef WH_EXAMINATION_CASES_H
#define WH_EXAMINATION_CASES_H

#include "examination/access.h"

/* Of a row of `marks`. */
/* clang-format off */
#define WH_HAS_ANALYSIS(condition) \
    "EXISTS (SELECT 1 FROM analyses WHERE mark = marks.number AND NOT reviewing" \
    " AND frozen IS NOT NULL" condition ")"
#define WH_MARK_STATE \
    "CASE (SELECT max(dispute) FROM reviews WHERE mark = marks.number)" \
    " WHEN 1 THEN 'dispute' WHEN 0 THEN 'verification' ELSE CASE" \
    " WHEN EXISTS (" WH_IDENTIFIED("marks.number") ") THEN 'identified'" \
    " WHEN solved IS NOT NULL THEN 'solved'" \
    " WHEN " WH_HAS_ANALYSIS(" AND value != 'none'") " THEN 'comparison'" \
    " WHEN " WH_HAS_ANALYSIS("") " THEN 'no_value'" \
    " WHEN added IS NOT NULL THEN 'comparison' ELSE 'analysis' END END"

/* The columns of a mark in any list, from WH_MARKS_IN_CASES. */
#define WH_MARK_SUMMARY \
    "marks.number AS mark, marks.name AS name, cases.number AS case_number, cases.id AS \"case\"," \
    " exhibits.name AS exhibit, marks.image AS image, extent AS \"region:extent\", marked_by, " \
    WH_MARK_STATE " AS state, searched_to IS NOT NULL AS \"registered:bool\"," \
    " (SELECT count(*) FROM hits WHERE latent = marks.number AND NOT verdict AND solved IS NULL)" \
    " AS waiting_hits"

/* A latent that was kept with a resolution lends it to its image. */
#define WH_IMAGE_PPI \
    "coalesce(images.ppi, (SELECT source_ppi FROM marks AS on_it" \
    " WHERE on_it.image = images.number AND source_ppi))"
#define WH_IMAGE_SUMMARY \
    "images.number AS image, source_name AS name, sha256, source_print + 1 AS print," \
    " source_size AS bytes, width, height, " WH_IMAGE_PPI " AS ppi, ruler AS \"ruler:json\"," \
    " source_format AS \"from\", received, received_by"
/* clang-format on */

/* The exhibit's number; it is made if need be. */
whorl_status wh_open_exhibit(const whorl_gallery *gallery, int64_t case_number, const char *name,
                             int64_t *exhibit, whorl_error *error);

/* How to read an image: as `mark` was kept, if that is not 0. */
void wh_image_source(wh_database *database, int64_t image, int64_t mark,
                     whorl_image_source *source);

/* Neither asks what may be shown. The first is whorl_case_describe's view. The second is a mark's
 * decisions, oldest first, each with its verifications. */
json_t *wh_case_view(wh_database *database, int64_t number);
json_t *wh_decisions_view(wh_database *database, int64_t mark);

#define WH_TIME_FORM "0000-00-00T00:00:00Z"

/* Whether it is a time in that form, or the start of one. */
bool wh_begins_time(const char *text);

/* The filter's limit. */
int64_t wh_page_size(const whorl_case_filter *filter);

/* Puts `rows`, which were asked for with one to spare, into the view, and sets its "next". */
void wh_put_page(wh_database *database, json_t *view, const char *name, const char *key,
                 int64_t size, sqlite3_stmt *rows);

/* Puts a page of the actor's reviews into the view. */
void wh_put_reviews(wh_database *database, json_t *view, int64_t after, int64_t size);

#endif
