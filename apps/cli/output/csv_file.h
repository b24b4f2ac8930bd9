/* A CSV file written beside a command's results. */
#ifndef CLI_CSV_FILE_H
#define CLI_CSV_FILE_H

#include <stdio.h>

#include "cli/output/output.h"

/* Starts zeroed, but for its path and columns. With a NULL path, nothing is written. */
typedef struct csv_file {
    const char *path;
    const column *columns;
    size_t column_count;
    FILE *stream;
    bool out_of_memory;
} csv_file;

whorl_status csv_file_open(csv_file *file, whorl_error *error);
void csv_file_row(csv_file *file, const cell *cells);

/* Returns `status` if that is a failure, and otherwise how the writing went. */
whorl_status csv_file_close(csv_file *file, whorl_status status, whorl_error *error);

#endif
