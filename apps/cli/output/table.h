/* Aligned columns for people to read. Rows are held back a page at a time, to measure them. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "cli/output/output.h"

enum {
    TABLE_PAGE_ROWS = 512
};

/* Starts zeroed, but for its columns. */
typedef struct table {
    const column *columns;
    size_t column_count;
    size_t widths[MAX_COLUMNS];
    char *page[TABLE_PAGE_ROWS][MAX_COLUMNS];
    size_t row_count;
    bool headed;
} table;

/* These two return false if out of memory. */
bool table_add(table *rows, const cell *cells);
bool table_show_record(const column *columns, size_t count, const cell *cells);

void table_flush(table *rows);

#endif
