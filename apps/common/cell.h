/* One value in each of the output formats. */
#ifndef COMMON_CELL_H
#define COMMON_CELL_H

#include <stdio.h>

#include "cli/output/output.h"

/* Harmless on a terminal; for the caller to free. NULL if out of memory. */
char *cell_for_terminal(const column *field, cell value);

/* A header line if `cells` is NULL. False if out of memory. */
bool cells_write_csv(FILE *stream, const column *columns, size_t count, const cell *cells);

/* Sets a field of `object` for each column. False if out of memory. */
bool cells_add_to_json(json_t *object, const column *columns, size_t count, const cell *cells);

/* Lets go of the JSON that the cells hold. */
void cells_release(const column *columns, size_t count, const cell *cells);

#endif
