/* Listing, taking and releasing reviews. */
#include "casework/examiners.h"
#include "examination/cases.h"

/* Of a row of `reviews` named `it`. */
/* clang-format off */
#define MAY_REVIEW \
    "NOT " WH_IS_PARTY("it") " AND NOT (it.blind AND " WH_WORKS_ON("it.case_number") ")"

/* Until it is taken, a blind review does not say what it is of. */
static const char QUEUE[] =
    "SELECT decision AS review, iif(dispute, 'dispute', 'verification') AS kind,"
    " blind AS \"blind:bool\", queued, holder IS NOT NULL AS \"held:bool\","
    " iif(blind AND holder IS NULL, NULL, mark) AS mark,"
    " iif(blind, NULL, (SELECT id FROM cases WHERE number = case_number)) AS \"case\""
    " FROM reviews AS it WHERE decision > ? AND iif(holder IS NULL, " MAY_REVIEW
    " AND (blind OR NOT " WH_WITHHELD("it.case_number") "), is_actor(holder))"
    " ORDER BY decision LIMIT ?";
/* clang-format on */

void wh_put_reviews(wh_database *database, json_t *view, int64_t after, int64_t size)
{
    wh_put_page(database, view, "reviews", "review", size,
                wh_query(database, QUEUE, wh_integer(after), wh_integer(size + 1)));
}

whorl_status whorl_review_list(whorl_gallery *gallery, const whorl_case_filter *filter,
                               whorl_bytes *json, whorl_error *error)
{
    *json = (whorl_bytes){0};
    WH_TRY(wh_begin_view(gallery, error));
    json_t *view = json_object();
    wh_put_reviews(gallery->database, view, filter ? filter->after : 0, wh_page_size(filter));
    return wh_end_view(gallery, WHORL_OK, &view, json, error);
}

typedef struct waiting_review {
    wh_mark_access of;
    bool blind, fit, held, mine, owned;
} waiting_review;

static whorl_status find(const whorl_gallery *gallery, int64_t number, waiting_review *review,
                         whorl_error *error)
{
    sqlite3_stmt *row =
        wh_query(gallery->database,
                 "SELECT mark, case_number, blind, " MAY_REVIEW ", holder IS NOT NULL,"
                 " is_actor(holder), (SELECT is_actor(owner) FROM cases WHERE number = case_number)"
                 " FROM reviews AS it WHERE decision = ?",
                 wh_integer(number));
    if (!wh_next_row(gallery->database, row))
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no review %" PRId64 " waits",
                       gallery->folder, number);
    *review = (waiting_review){
        .of = {.mark = sqlite3_column_int64(row, 0), .case_number = sqlite3_column_int64(row, 1)},
        .blind = sqlite3_column_int(row, 2),
        .fit = sqlite3_column_int(row, 3),
        .held = sqlite3_column_int(row, 4),
        .mine = sqlite3_column_int(row, 5),
        .owned = sqlite3_column_int(row, 6)};
    return WHORL_OK;
}

static whorl_status hand_to(const whorl_gallery *gallery, int64_t number,
                            const waiting_review *review, const char *holder, whorl_error *error)
{
    wh_run(gallery->database, "UPDATE reviews SET holder = ? WHERE decision = ?", wh_text(holder),
           wh_integer(number));
    return wh_log_mark(gallery, holder ? "review_take" : "review_release", &review->of,
                       json_pack("{sI}", "decision", (json_int_t)number), error);
}

static whorl_status take(const whorl_gallery *gallery, int64_t number, int64_t *mark,
                         whorl_error *error)
{
    waiting_review review;
    WH_TRY(wh_check_examiner(gallery->actor, error));
    WH_TRY(find(gallery, number, &review, error));
    if (review.held && !review.mine)
        return wh_fail(error, WHORL_ERR_CONFLICT, "another examiner has taken review %" PRId64,
                       number);
    if (!review.fit)
        return wh_fail(error, WHORL_ERR_CONFLICT, "review %" PRId64 " is for an examiner who %s",
                       number, review.blind ? "has not worked on its case" : "is no party to it");
    if (!review.blind)
        WH_TRY(wh_check_case_shown(gallery, review.of.case_number, error));
    *mark = review.of.mark;
    return review.mine ? WHORL_OK : hand_to(gallery, number, &review, gallery->actor, error);
}

whorl_status whorl_review_take(whorl_gallery *gallery, int64_t review, int64_t *mark,
                               whorl_error *error)
{
    *mark = 0;
    WH_TRY(wh_begin_change(gallery, error));
    return wh_end_change(gallery, take(gallery, review, mark, error), error);
}

static whorl_status release(const whorl_gallery *gallery, int64_t number, whorl_error *error)
{
    waiting_review review;
    WH_TRY(find(gallery, number, &review, error));
    if (review.held && !review.mine && !review.owned)
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "only its holder or the case's owner can release review %" PRId64, number);
    return review.held ? hand_to(gallery, number, &review, NULL, error) : WHORL_OK;
}

whorl_status whorl_review_release(whorl_gallery *gallery, int64_t review, whorl_error *error)
{
    WH_TRY(wh_begin_change(gallery, error));
    return wh_end_change(gallery, release(gallery, review, error), error);
}
