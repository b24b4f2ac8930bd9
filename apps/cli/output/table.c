#include "cli/output/table.h"

#include <stdlib.h>
#include <string.h>

#include "common/cell.h"
#include "common/console.h"
#include "common/text.h"

#define GAP "  "

static size_t wider(size_t width, const char *text)
{
    const size_t needed = text_width(text);
    return needed > width ? needed : width;
}

bool table_add(table *rows, const cell *cells)
{
    if (rows->row_count == TABLE_PAGE_ROWS)
        table_flush(rows);
    char **row = rows->page[rows->row_count++];
    for (size_t i = 0; i < rows->column_count; i++) {
        const column *field = &rows->columns[i];
        if (field->kind == COLUMN_JSON)
            continue;
        row[i] = cell_for_terminal(field, cells[i]);
        if (!row[i])
            return false;
        rows->widths[i] = wider(wider(rows->widths[i], field->name), row[i]);
    }
    return true;
}

/* Text stands on the left and numbers on the right. The header if `row` is NULL. */
static void show_line(const table *rows, char *const *row)
{
    int owed = 0;
    for (size_t i = 0; i < rows->column_count; i++) {
        const column *field = &rows->columns[i];
        const char *text = row ? row[i] : field->name;
        if (field->kind == COLUMN_JSON || !text)
            continue;
        const int spare = (int)(wider(rows->widths[i], text) - text_width(text));
        const bool is_word = field->kind == COLUMN_TEXT || field->kind == COLUMN_BOOLEAN;
        const int before = is_word ? 0 : spare;
        printf("%*s%s", owed + before, "", text);
        owed = spare - before + (int)strlen(GAP);
    }
    putchar('\n');
}

void table_flush(table *rows)
{
    if (rows->row_count == 0)
        return;
    console_clear();
    if (!rows->headed)
        show_line(rows, NULL);
    rows->headed = true;
    for (size_t row = 0; row < rows->row_count; row++) {
        show_line(rows, rows->page[row]);
        for (size_t i = 0; i < rows->column_count; i++) {
            free(rows->page[row][i]);
            rows->page[row][i] = NULL;
        }
    }
    rows->row_count = 0;
}

bool table_show_record(const column *columns, size_t count, const cell *cells)
{
    size_t width = 0;
    for (size_t i = 0; i < count; i++)
        if (columns[i].kind != COLUMN_JSON)
            width = wider(width, columns[i].name);
    for (size_t i = 0; i < count; i++) {
        if (columns[i].kind == COLUMN_JSON)
            continue;
        char *text = cell_for_terminal(&columns[i], cells[i]);
        if (!text)
            return false;
        printf("%-*s" GAP "%s\n", (int)width, columns[i].name, text);
        free(text);
    }
    return true;
}
