/* A table with named columns, as a spreadsheet saves it: under any titles, with any of the usual
 * separators, its columns in any order and case. */
#ifndef WH_FORMATS_TEXT_TABLE_H
#define WH_FORMATS_TEXT_TABLE_H

#include "formats/text/csv.h"
#include "os/file.h"

enum {
    WH_TABLE_MAX_NAMES = 9
};

typedef struct wh_table_form {
    const char *names[WH_TABLE_MAX_NAMES]; /* of the columns wanted, the required ones first */
    int required;
    size_t max_size;    /* of the file */
    const char *header; /* to suggest when there is none */
    const char *remedy; /* for a name that occurs twice */
    /* If set, the header must have a title that passes this test. */
    bool (*marks_header)(const char *title);
} wh_table_form;

typedef struct wh_table {
    char *text;         /* holds the cells; the caller frees it, even after a failure */
    const char *header; /* its line, uncut */
    wh_csv csv;
    int column_of[WH_TABLE_MAX_NAMES]; /* from 1; 0 if the table lacks it */
    int width;                         /* up to the last column that has a name */
} wh_table;

typedef struct wh_table_row {
    char *cells[WH_TABLE_MAX_NAMES]; /* in the form's order; empty where there is none */
    size_t line;
    bool overfull; /* something stands past the header's last column */
} wh_table_row;

/* Reads up to the end of the header. */
whorl_status wh_table_start(wh_span file, const char *encoding, const wh_table_form *form,
                            wh_table *table, whorl_error *error);

/* Reads a whole file, and hands over each row. Errors name the path. */
typedef whorl_status wh_row_reader(void *user, const wh_table_row *row, whorl_error *error);
whorl_status wh_table_read(const char *path, const char *encoding, const wh_table_form *form,
                           wh_table *table, wh_row_reader *read, void *user, whorl_error *error);

/* For cells that may name a file. Only a print's usual extensions count as one, since an id may
 * have a dot of its own. */
size_t wh_length_without_extension(const char *cell);
size_t wh_length_of_folder(const char *cell);

#endif
