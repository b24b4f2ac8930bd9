#include "casework/views.h"

#include <stdlib.h>

#include "formats/text/text.h"
#include "gallery/schema.h"

/* Fifteen digits give back any number that was typed. */
static const size_t FORM = JSON_COMPACT | JSON_REAL_PRECISION(15);

whorl_status wh_begin_view(whorl_gallery *gallery, whorl_error *error)
{
    WH_TRY(wh_schema_present(gallery, error));
    wh_define_casework_functions(gallery);
    wh_database_begin_read(gallery->database);
    return WHORL_OK;
}

whorl_status wh_begin_change(whorl_gallery *gallery, whorl_error *error)
{
    if (!gallery->writable)
        return wh_fail(error, WHORL_ERR_IO, "%s: cannot write: the gallery is open for reading",
                       gallery->folder);
    wh_define_casework_functions(gallery);
    wh_database_begin_write(gallery->database);
    return WHORL_OK;
}

whorl_status wh_give_view(whorl_status status, json_t **view, whorl_bytes *json, whorl_error *error)
{
    char *text = status == WHORL_OK ? json_dumps(*view, FORM) : NULL;
    json_decref(*view);
    *view = NULL;
    *json = (whorl_bytes){(uint8_t *)text, text ? strlen(text) : 0};
    return status == WHORL_OK && !text ? wh_fail_memory(error) : status;
}

whorl_status wh_end_view(whorl_gallery *gallery, whorl_status status, json_t **view,
                         whorl_bytes *json, whorl_error *error)
{
    return wh_give_view(wh_database_end(gallery->database, status, error), view, json, error);
}

json_t *wh_put(wh_database *database, json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return value;
    wh_database_fail_memory(database);
    return NULL;
}

const char *wh_json_text(wh_arena *arena, const json_t *value)
{
    char *text = json_dumps(value, FORM);
    arena->failed |= !text;
    const char *copy = wh_arena_print(arena, "%s", text ? text : "");
    free(text);
    return copy;
}

json_t *wh_corners_view(const whorl_region *region)
{
    json_t *list = json_array();
    for (size_t i = 0; i < region->corner_count; i++)
        list = wh_json_appended(
            list, json_pack("{sf sf}", "x", region->corners[i].x, "y", region->corners[i].y));
    return list;
}

json_t *wh_text_view(const char *text)
{
    if (!text || wh_is_utf8(text))
        return json_string(text);
    whorl_bytes valid;
    whorl_text_escape(text, false, &valid, NULL);
    json_t *view = json_string((const char *)valid.data);
    whorl_bytes_free(&valid);
    return view;
}

static json_t *blob_view(wh_span blob)
{
    static const char DIGITS[] = "0123456789abcdef";
    const uint8_t *bytes = blob.data;
    char *text = malloc(2 * blob.size + 1);
    for (size_t i = 0; text && i < 2 * blob.size; i++)
        text[i] = DIGITS[i % 2 ? bytes[i / 2] & 15 : bytes[i / 2] >> 4];
    json_t *view = json_stringn_nocheck(text, 2 * blob.size);
    free(text);
    return view;
}

static json_t *extent_view(sqlite3_stmt *row, int column)
{
    wh_arena arena = {0};
    const whorl_extent *extent = wh_column_extent(&arena, row, column);
    json_t *view = !extent             ? NULL
                   : extent->automatic ? json_array()
                                       : wh_corners_view(&extent->region);
    wh_arena_clear(&arena);
    return view;
}

static json_t *column_view(wh_database *database, sqlite3_stmt *row, int column, const char *kind)
{
    const int type = sqlite3_column_type(row, column);
    if (strcmp(kind, ":bool") == 0)
        return json_boolean(sqlite3_column_int(row, column));
    if (type == SQLITE_NULL)
        return json_null();
    if (*kind) {
        json_t *view = strcmp(kind, ":extent") == 0
                           ? extent_view(row, column)
                           : json_loads(wh_column_text(row, column), 0, NULL);
        if (!view)
            wh_database_fail_damaged(database, "a stored document is not JSON");
        return view;
    }
    if (type == SQLITE_INTEGER)
        return json_integer(sqlite3_column_int64(row, column));
    if (type == SQLITE_FLOAT)
        return json_real(sqlite3_column_double(row, column));
    return type == SQLITE_BLOB ? blob_view(wh_column_span(row, column))
                               : wh_text_view(wh_column_text(row, column));
}

static json_t *current_row(wh_database *database, sqlite3_stmt *row)
{
    json_t *view = json_object();
    for (int column = 0; column < sqlite3_column_count(row); column++) {
        const char *name = sqlite3_column_name(row, column);
        const size_t length = name ? strcspn(name, ":") : 0;
        if (!name || json_object_setn_new_nocheck(
                         view, name, length, column_view(database, row, column, name + length)))
            wh_database_fail_memory(database);
    }
    return view;
}

json_t *wh_row_view(wh_database *database, sqlite3_stmt *rows)
{
    json_t *view = wh_next_row(database, rows) ? current_row(database, rows) : json_null();
    sqlite3_reset(rows);
    return view;
}

json_t *wh_rows_view(wh_database *database, sqlite3_stmt *rows)
{
    json_t *list = json_array();
    while (wh_next_row(database, rows))
        if (json_array_append_new(list, current_row(database, rows)) != 0)
            wh_database_fail_memory(database);
    return list;
}
