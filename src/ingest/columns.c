#include "ingest/columns.h"

#include <string.h>

#include "base/chars.h"
#include "formats/text/text.h"
#include "gallery/validate.h"

enum {
    MAX_SPELLINGS = 8,
    TITLE_SIZE = WHORL_MAX_NAME + 2, /* so that a key which is too long stays too long */
};

/* The first spelling is the column's name. The others count only where that is absent. */
static const char *const SPELLINGS[WH_COLUMNS][MAX_SPELLINGS] = {
    [WH_COLUMN_PATH] = {"path", "file", "filename", "file_name", "filepath", "file_path",
                        "image_path"},
    [WH_COLUMN_ID] = {"id", "person_id", "subject_id"},
    [WH_COLUMN_POSITION] = {"position", "finger", "finger_position"},
    [WH_COLUMN_IMPRESSION] = {"impression", "impression_type"},
    [WH_COLUMN_RESOLUTION] = {"resolution", "ppi", "dpi", "resolution_(ppi)", "resolution_(dpi)"},
    [WH_COLUMN_COLLECTION] = {"collection"},
    [WH_COLUMN_FORMAT] = {"format"},
    [WH_COLUMN_SIZE] = {"size"},
    [WH_COLUMN_ID_FROM] = {"id_from"},
    [WH_COLUMN_IF_TAKEN] = {"if_taken"},
    [WH_COLUMN_REASON] = {"skip_reason"},
    [WH_COLUMN_NO_IMAGES] = {"no_images"},
};

const char *wh_column_name(wh_column column)
{
    return SPELLINGS[column][0];
}

static bool spells(const char *folded, wh_column column)
{
    for (int i = 0; i < MAX_SPELLINGS && SPELLINGS[column][i]; i++)
        if (strcmp(folded, SPELLINGS[column][i]) == 0)
            return true;
    return false;
}

bool wh_is_path_title(const char *title)
{
    char folded[TITLE_SIZE];
    return spells(wh_text_fold(title, folded, sizeof folded), WH_COLUMN_PATH);
}

static bool has_key_prefix(const char *title)
{
    return wh_same_start_caseless(title, WH_KEY_PREFIX, strlen(WH_KEY_PREFIX));
}

bool wh_key_is_plain(const char *key)
{
    for (wh_column column = 0; column < WH_COLUMNS; column++)
        if (spells(key, column))
            return false;
    char folded[TITLE_SIZE];
    return !has_key_prefix(key) && strcmp(wh_text_fold(key, folded, sizeof folded), key) == 0;
}

/* Titles are folded, except those with the key prefix. */
static whorl_status read_titles(wh_csv header, wh_arena *arena, const char **titles, int *width,
                                whorl_error *error)
{
    for (int i = 0; !header.row_ended; i++) {
        const char *title = wh_csv_field(&header);
        if (*title && i >= WHORL_MAX_MANIFEST_COLUMNS)
            return wh_fail(error, WHORL_ERR_LIMIT, "more than the limit of %d columns",
                           WHORL_MAX_MANIFEST_COLUMNS);
        if (!*title)
            continue;
        char folded[TITLE_SIZE];
        if (!has_key_prefix(title))
            title = wh_arena_print(arena, "%s", wh_text_fold(title, folded, sizeof folded));
        titles[i] = title;
        *width = i + 1;
    }
    return wh_arena_status(arena, error);
}

static whorl_status place_column(wh_column column, const char **titles, wh_columns *columns,
                                 whorl_error *error)
{
    const char *name = wh_column_name(column);
    bool named = false;
    for (int i = 0; i < columns->width; i++)
        named |= titles[i] && strcmp(titles[i], name) == 0;
    for (int i = 0, first = 0; i < columns->width; i++) {
        if (!titles[i] || (named ? strcmp(titles[i], name) != 0 : !spells(titles[i], column)))
            continue;
        if (columns->has[column])
            return wh_fail(error, WHORL_ERR_FORMAT,
                           "columns %d and %d could both be the %s; rename one", first + 1, i + 1,
                           name);
        columns->has[column] = true;
        columns->meaning[first = i] = (int)column;
    }
    return WHORL_OK;
}

static whorl_status add_key(const char *title, int place, wh_columns *columns, whorl_error *error)
{
    const char *key = title + (has_key_prefix(title) ? strlen(WH_KEY_PREFIX) : 0);
    const whorl_record details = {.metadata = &(whorl_metadata){key, ""}, .metadata_count = 1};
    WH_TRY(wh_check_details(&details, error));
    for (size_t i = 0; i < columns->key_count; i++)
        if (strcmp(columns->keys[i], key) == 0)
            return wh_fail(error, WHORL_ERR_FORMAT, "two columns are called '%s'; rename one", key);
    columns->meaning[place] = WH_COLUMNS + (int)columns->key_count;
    columns->keys[columns->key_count++] = key;
    return WHORL_OK;
}

whorl_status wh_columns_read(wh_csv header, wh_arena *arena, wh_columns *columns,
                             whorl_error *error)
{
    const char *titles[WHORL_MAX_MANIFEST_COLUMNS] = {0};
    *columns = (wh_columns){0};
    WH_TRY(read_titles(header, arena, titles, &columns->width, error));
    for (int i = 0; i < columns->width; i++)
        columns->meaning[i] = WH_UNNAMED_COLUMN;
    for (wh_column column = 0; column < WH_COLUMNS; column++)
        WH_TRY(place_column(column, titles, columns, error));
    for (int i = 0; i < columns->width; i++)
        if (titles[i] && columns->meaning[i] == WH_UNNAMED_COLUMN)
            WH_TRY(add_key(titles[i], i, columns, error));
    return WHORL_OK;
}
