#include "casework/reviews.h"

#include <stdlib.h>
#include <string.h>

#include "base/chars.h"
#include "casework/examiners.h"
#include "formats/text/text.h"
#include "gallery/schema.h"
#include "whorl/examination.h"

static const char *text_of(sqlite3_value *value)
{
    return (const char *)sqlite3_value_text(value);
}

static void compare_names(sqlite3_context *context, const char *first, const char *second)
{
    bool same = first && second && strcmp(first, second) == 0;
    if (!same && first && second && wh_same_examiner(first, second, &same, NULL) != WHORL_OK)
        sqlite3_result_error_nomem(context);
    else
        sqlite3_result_int(context, same);
}

static void is_actor(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    const whorl_gallery *gallery = sqlite3_user_data(context);
    compare_names(context, text_of(values[0]), gallery->actor);
}

static void same_name(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    compare_names(context, text_of(values[0]), text_of(values[1]));
}

static void withholds(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count, (void)values;
    const whorl_gallery *gallery = sqlite3_user_data(context);
    sqlite3_result_int(context, gallery->withholds);
}

static char *fold(const char *text)
{
    return text ? wh_fold_name(text, !wh_is_utf8(text)) : NULL;
}

/* Whatever their case and punctuation, so that "2031/114" finds "2031-114". */
static void mentions(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    const char *asked = text_of(values[1]);
    char *text = fold(text_of(values[0])), *words = asked ? wh_string_copy(asked) : NULL;
    bool failed = !text || !words, found = !failed;
    char *rest = words;
    for (const char *word; found && (word = wh_string_word(&rest, " "));) {
        char *part = fold(word);
        failed = !part;
        found = part && strstr(text, part);
        free(part);
    }
    free(text);
    free(words);
    if (failed)
        sqlite3_result_error_nomem(context);
    else
        sqlite3_result_int(context, found);
}

void wh_define_casework_functions(whorl_gallery *gallery)
{
    if (gallery->has_casework_functions)
        return;
    wh_database_define(gallery->database, "is_actor", 1, is_actor, gallery);
    wh_database_define(gallery->database, "same_name", 2, same_name, NULL);
    wh_database_define(gallery->database, "withholds", 0, withholds, gallery);
    wh_database_define(gallery->database, "mentions", 2, mentions, NULL);
    gallery->has_casework_functions = wh_database_healthy(gallery->database);
}

whorl_status whorl_gallery_withhold(whorl_gallery *gallery, whorl_error *error)
{
    gallery->withholds = true;
    wh_define_casework_functions(gallery);
    return gallery->has_casework_functions ? WHORL_OK : wh_fail_memory(error);
}

/* A verification that turns into a dispute goes back into the queue. */
void wh_queue_reviews(wh_database *database, int64_t mark)
{
    wh_run(database,
           "DELETE FROM reviews WHERE mark = ?1 AND decision NOT IN"
           " (SELECT number FROM (" WH_REVIEWS_DUE " AND mark = ?1))",
           wh_integer(mark));
    wh_run(database,
           "INSERT INTO reviews " WH_REVIEWS_DUE " AND mark = ?1 ON CONFLICT DO UPDATE"
           " SET dispute = 1, holder = NULL, queued = " WH_SQL_NOW
           " WHERE excluded.dispute AND NOT dispute",
           wh_integer(mark));
}

/* The schemas before marks have no blind reviews. */
static bool may_withhold(const whorl_gallery *gallery)
{
    return gallery->withholds &&
           (!gallery->opened_old ||
            wh_ask_integer(gallery->database, "PRAGMA user_version") >= WH_FIRST_SCHEMA_OF_MARKS);
}

static bool is_case_withheld(const whorl_gallery *gallery, int64_t number)
{
    return may_withhold(gallery) &&
           wh_ask(gallery->database, "SELECT " WH_WITHHELD("?1"), wh_integer(number));
}

/* 0 if it is in none. */
static int64_t case_of(const whorl_gallery *gallery, int64_t mark)
{
    return wh_ask(gallery->database,
                  "SELECT case_number FROM marks JOIN images ON image = images.number"
                  " JOIN exhibits ON exhibit = exhibits.number WHERE marks.number = ?",
                  wh_integer(mark));
}

bool wh_is_mark_withheld(const whorl_gallery *gallery, int64_t mark)
{
    return may_withhold(gallery) && is_case_withheld(gallery, case_of(gallery, mark));
}

static whorl_status refuse_if(bool withheld, whorl_error *error)
{
    return withheld ? wh_fail(error, WHORL_ERR_CONFLICT,
                              "this case is withheld until its blind review is done; take that"
                              " from the queue")
                    : WHORL_OK;
}

whorl_status wh_check_case_shown(const whorl_gallery *gallery, int64_t number, whorl_error *error)
{
    return refuse_if(is_case_withheld(gallery, number), error);
}

whorl_status wh_check_mark_shown(const whorl_gallery *gallery, int64_t mark, whorl_error *error)
{
    return refuse_if(wh_is_mark_withheld(gallery, mark), error);
}

whorl_status wh_check_case_open(const whorl_gallery *gallery, int64_t number, whorl_error *error)
{
    return wh_ask(gallery->database, "SELECT closed IS NOT NULL FROM cases WHERE number = ?",
                  wh_integer(number))
               ? wh_fail(error, WHORL_ERR_CONFLICT, "the case is closed; open it again first")
               : WHORL_OK;
}

whorl_status wh_check_mark_open(const whorl_gallery *gallery, int64_t mark, whorl_error *error)
{
    return wh_check_case_open(gallery, case_of(gallery, mark), error);
}

whorl_status wh_check_scores_allowed(const whorl_gallery *gallery, whorl_error *error)
{
    const int64_t held =
        may_withhold(gallery)
            ? wh_ask_integer(gallery->database, "SELECT decision FROM reviews WHERE holder IS NOT"
                                                " NULL AND blind AND is_actor(holder)")
            : 0;
    return held ? wh_fail(error, WHORL_ERR_CONFLICT,
                          "scores are withheld while you hold blind review %" PRId64
                          "; conclude or release it first",
                          held)
                : WHORL_OK;
}

whorl_status whorl_check_scores_allowed(whorl_gallery *gallery, whorl_error *error)
{
    wh_database_begin_read(gallery->database);
    return wh_database_end(gallery->database, wh_check_scores_allowed(gallery, error), error);
}
