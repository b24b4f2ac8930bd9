/* Rows as JSON, and the transactions of the calls that give it. Want of memory is the database's
 * failure, so it is reported when the transaction ends. */
#ifndef WH_CASEWORK_VIEWS_H
#define WH_CASEWORK_VIEWS_H

#include "casework/decisions.h"

/* Joins `marks` to its image, exhibit and case. */
#define WH_MARKS_IN_CASES                                                                          \
    " marks CROSS JOIN images ON marks.image = images.number"                                      \
    " CROSS JOIN exhibits ON images.exhibit = exhibits.number"                                     \
    " CROSS JOIN cases ON exhibits.case_number = cases.number "

/* Neither has begun after a failure. A change ends with wh_end_change. */
whorl_status wh_begin_view(whorl_gallery *gallery, whorl_error *error);
whorl_status wh_begin_change(whorl_gallery *gallery, whorl_error *error);

/* Ends the transaction, and lets go of `*view` after writing it out. */
whorl_status wh_end_view(whorl_gallery *gallery, whorl_status status, json_t **view,
                         whorl_bytes *json, whorl_error *error);

/* The same for a view made outside any. */
whorl_status wh_give_view(whorl_status status, json_t **view, whorl_bytes *json,
                          whorl_error *error);

/* Each column gives a member of its name. After a colon the name may say what the column holds:
 * "bool", "json", or "extent", which gives its region's corners. A blob gives hexadecimal digits.
 * The first gives JSON's null if there is no row. */
json_t *wh_row_view(wh_database *database, sqlite3_stmt *rows);
json_t *wh_rows_view(wh_database *database, sqlite3_stmt *rows);

/* Takes over `value`, and gives it back borrowed. */
json_t *wh_put(wh_database *database, json_t *object, const char *key, json_t *value);

/* Compact text in the arena. */
const char *wh_json_text(wh_arena *arena, const json_t *value);

/* Bytes that are not UTF-8 are spelt out. */
json_t *wh_text_view(const char *text);

/* As [{"x", "y"}, ...] */
json_t *wh_corners_view(const whorl_region *region);

static inline int64_t wh_member_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static inline double wh_member_real(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* NULL unless it is text. */
static inline const char *wh_member_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static inline bool wh_member_is(const json_t *object, const char *key, const char *text)
{
    const char *held = wh_member_text(object, key);
    return held && strcmp(held, text) == 0;
}

static inline bool wh_member_true(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

#endif
