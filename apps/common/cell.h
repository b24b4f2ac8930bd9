/* One value in each of the output formats. */
#ifndef COMMON_CELL_H
#define COMMON_CELL_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum column_kind {
    COLUMN_TEXT,    /* .text; NULL if there is none */
    COLUMN_INTEGER, /* .integer */
    COLUMN_BOOLEAN, /* .boolean; yes or no, but in JSON true or false */
    COLUMN_FIXED,   /* .real, with `decimals`, or else whole; NAN if there is none */
    COLUMN_RATE,    /* .real, with three significant digits; likewise */
    COLUMN_JSON,    /* .json, which is taken over; shown in JSON only, and left out if NULL */
} column_kind;

typedef struct column {
    const char *name;
    column_kind kind;
    int decimals;
} column;

enum {
    MAX_COLUMNS = 24
};

typedef union cell {
    const char *text;
    int64_t integer;
    bool boolean;
    double real;
    json_t *json;
} cell;

/* Harmless on a terminal; for the caller to free. NULL if out of memory. */
char *cell_for_terminal(const column *field, cell value);

/* A header line if `cells` is NULL. False if out of memory. */
bool cells_write_csv(FILE *stream, const column *columns, size_t count, const cell *cells);

/* Sets a field of `object` for each column. False if out of memory. */
bool cells_add_to_json(json_t *object, const column *columns, size_t count, const cell *cells);

/* Lets go of the JSON that the cells hold. */
void cells_release(const column *columns, size_t count, const cell *cells);

#endif
