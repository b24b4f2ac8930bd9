/* A CSV file written beside a command's results. */
#ifndef CLI_SHEET_H
#define CLI_SHEET_H

#include <stdio.h>

#include "output/output.h"

/* Starts zeroed, but for its path and columns. With a NULL path, nothing is written. */
typedef struct sheet {
    const char *path;
    const column *columns;
    size_t column_count;
    FILE *stream;
    bool out_of_memory;
} sheet;

whorl_status sheet_open(sheet *file, whorl_error *error);
void sheet_row(sheet *file, const cell *cells);

/* Returns `status` if that is a failure, and otherwise how the writing went. */
whorl_status sheet_close(sheet *file, whorl_status status, whorl_error *error);

#endif
