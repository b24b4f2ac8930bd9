/* The table that says who is in each clip. */
#include <stdlib.h>

#include "base/reader.h"
#include "base/writer.h"
#include "formats/file_name.h"
#include "formats/text/table.h"
#include "whorl/liveness.h"

enum column {
    CLIP,
    PERSON,
    COLUMNS,
};

static const wh_table_form FORM = {
    .names = {[CLIP] = "clip", [PERSON] = "person"},
    .required = COLUMNS,
    .max_size = 64 << 20,
    .header = "clip,person",
    .remedy = "give each clip a row of its own",
};

struct whorl_cast {
    whorl_bytes text;
    size_t count;
    whorl_role roles[];
};

/* Writes each row's path and person as C strings. A row that lacks either says nothing. */
static whorl_status read_rows(wh_table *table, const char *path, wh_writer *text, size_t *count,
                              whorl_error *error)
{
    const int folder_length = (int)(wh_file_name(path) - path);
    while (wh_table_has_more(table)) {
        wh_table_row row;
        WH_TRY(wh_table_next(table, &row, error));
        if (row.overfull)
            return wh_fail(error, WHORL_ERR_DAMAGED, "line %zu: more cells than the header has",
                           row.line);
        char *clip = row.cells[CLIP];
        if (!*clip || !*row.cells[PERSON])
            continue;
        for (char *windows = clip; (windows = strchr(windows, '\\'));)
            *windows = '/';
        wh_write_text(text, "%.*s%s%c%s%c", *clip == '/' ? 0 : folder_length, path, clip, '\0',
                      row.cells[PERSON], '\0');
        ++*count;
    }
    if (*count == 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "no row has both a clip and a person");
    return WHORL_OK;
}

static whorl_status make_cast(wh_writer *text, size_t count, whorl_cast **result,
                              whorl_error *error)
{
    whorl_cast *cast = text->failed ? NULL : malloc(sizeof *cast + count * sizeof(whorl_role));
    if (!cast)
        return wh_fail_memory(error);
    wh_writer_finish(text, &cast->text, error);
    cast->count = count;
    wh_reader strings = wh_reader_on(cast->text.data, cast->text.size);
    for (size_t i = 0; i < count; i++) {
        cast->roles[i].path = wh_read_string(&strings);
        cast->roles[i].person = wh_read_string(&strings);
    }
    *result = cast;
    return WHORL_OK;
}

whorl_status whorl_cast_read(const char *path, whorl_cast **cast, whorl_error *error)
{
    return whorl_cast_read_as(path, NULL, cast, error);
}

whorl_status whorl_cast_read_as(const char *path, const char *encoding, whorl_cast **cast,
                                whorl_error *error)
{
    *cast = NULL;
    wh_table table;
    wh_writer text = {0};
    size_t count = 0;
    whorl_status status = wh_table_open(path, encoding, &FORM, &table, error);
    if (status == WHORL_OK)
        status = wh_error_prefix(error, read_rows(&table, path, &text, &count, error), path);
    if (status == WHORL_OK)
        status = make_cast(&text, count, cast, error);
    wh_writer_discard(&text);
    free(table.text);
    return status;
}

void whorl_cast_free(whorl_cast *cast)
{
    if (cast)
        whorl_bytes_free(&cast->text);
    free(cast);
}

const whorl_role *whorl_cast_role(const whorl_cast *cast, size_t number)
{
    return number < cast->count ? &cast->roles[number] : NULL;
}
