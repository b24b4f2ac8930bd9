#include "formats/text/table.h"

#include <string.h>

#include "base/chars.h"
#include "base/error.h"
#include "base/numeric.h"
#include "formats/format.h"
#include "formats/text/text.h"

enum {
    MAX_HEADER_SIZE = 16384
};

static const char SEPARATORS[] = ",;\t|";

/* Of files that Whorl reads, besides the names of their formats. */
static const char *const OTHER_EXTENSIONS[] = {"j2k", "lff", "nist", "pbm"};

/* Tries the table's present separator. `repeats` is set if two columns have one wanted name. */
static bool take_header(const char *line, const wh_table_form *form, wh_table *table, bool *repeats)
{
    char copy[MAX_HEADER_SIZE];
    const size_t size = strlen(line) + 1;
    if (size > sizeof copy)
        return false;
    wh_csv csv = {.rest = memcpy(copy, line, size), .separator = table->csv.separator};
    memset(table->column_of, 0, sizeof table->column_of);
    *repeats = false;
    bool marked = !form->marks_header;
    for (int number = 1; !csv.row_ended; number++) {
        const char *title = wh_csv_field(&csv);
        if (*title)
            table->width = number;
        marked = marked || form->marks_header(title);
        for (int i = 0; i < WH_TABLE_MAX_NAMES && form->names[i]; i++) {
            if (wh_same_caseless(title, form->names[i])) {
                *repeats |= table->column_of[i] != 0;
                table->column_of[i] = number;
            }
        }
    }
    for (int i = 0; i < form->required; i++)
        if (!table->column_of[i])
            return false;
    table->header = line;
    return marked;
}

/* Passes over any titles, and the header itself. */
static whorl_status find_header(const wh_table_form *form, wh_table *table, whorl_error *error)
{
    table->csv = (wh_csv){.rest = table->text, .line = 1};
    for (const char *line; (line = wh_text_line(&table->csv.rest));) {
        const size_t number = table->csv.line++;
        for (const char *separator = SEPARATORS; *separator; separator++) {
            bool repeats;
            table->csv.separator = *separator;
            if (!take_header(line, form, table, &repeats))
                continue;
            if (repeats)
                return wh_fail(error, WHORL_ERR_FORMAT, "line %zu: a column name occurs twice; %s",
                               number, form->remedy);
            return WHORL_OK;
        }
    }
    return wh_fail(error, WHORL_ERR_FORMAT, "no line names the columns; start the table with '%s'",
                   form->header);
}

whorl_status wh_table_start(wh_span file, const char *encoding, const wh_table_form *form,
                            wh_table *table, whorl_error *error)
{
    *table = (wh_table){0};
    whorl_bytes text;
    WH_TRY(whorl_text_decode(file.data, file.size, encoding, &text, error));
    table->text = (char *)text.data;
    return find_header(form, table, error);
}

static whorl_status next_row(wh_table *table, wh_table_row *row, whorl_error *error)
{
    *row = (wh_table_row){.line = table->csv.line};
    char *field;
    int number = 0;
    do {
        field = wh_csv_field(&table->csv);
        row->overfull |= ++number > table->width && *field;
        for (int i = 0; i < WH_TABLE_MAX_NAMES; i++)
            if (table->column_of[i] == number)
                row->cells[i] = field;
    } while (!table->csv.row_ended);
    for (int i = 0; i < WH_TABLE_MAX_NAMES; i++)
        if (!row->cells[i])
            row->cells[i] = field + strlen(field);
    if (table->csv.unclosed)
        return wh_fail(error, WHORL_ERR_DAMAGED, "line %zu: a quote is never closed", row->line);
    return WHORL_OK;
}

whorl_status wh_table_read(const char *path, const char *encoding, const wh_table_form *form,
                           wh_table *table, wh_row_reader *read, void *user, whorl_error *error)
{
    *table = (wh_table){0};
    whorl_bytes file;
    WH_TRY(wh_file_read(path, form->max_size, &file, error));
    whorl_status status =
        wh_table_start((wh_span){file.data, file.size}, encoding, form, table, error);
    whorl_bytes_free(&file);
    while (status == WHORL_OK && *table->csv.rest) {
        wh_table_row row;
        status = next_row(table, &row, error);
        if (status == WHORL_OK)
            status = read(user, &row, error);
    }
    return wh_error_prefix(error, status, path);
}

static bool is_extension(const char *text)
{
    return wh_is_format_name(text) ||
           wh_listed_caseless(text, OTHER_EXTENSIONS, WH_COUNT(OTHER_EXTENSIONS));
}

size_t wh_length_without_extension(const char *cell)
{
    const char *dot = strrchr(cell, '.');
    return dot && is_extension(dot + 1) ? (size_t)(dot - cell) : strlen(cell);
}

size_t wh_length_of_folder(const char *cell)
{
    size_t length = strlen(cell);
    while (length > 0 && cell[length - 1] != '/' && cell[length - 1] != '\\')
        length--;
    return length;
}
