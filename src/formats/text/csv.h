/* The one reader and writer of delimited text. It is cut into fields in place. */
#ifndef WH_FORMATS_TEXT_CSV_H
#define WH_FORMATS_TEXT_CSV_H

#include "base/writer.h"

typedef struct wh_csv {
    char *rest;
    char separator; /* a space stands for any run of spaces and tabs */
    size_t line;    /* the one that `rest` is on */
    bool row_ended; /* by the field just read */
    bool unclosed;  /* a quote ran to the end of the text */
} wh_csv;

/* The next field, without the blanks around it, or what wh_csv_write adds. */
char *wh_csv_field(wh_csv *csv);

/* Cuts off the next row as it stands, to be read later. A quoted field may run over several lines,
 * but only if it is then closed properly, so that a stray quote spoils one row alone. */
char *wh_csv_row(wh_csv *csv);

/* `before` is the separator, or empty for a row's first field; NULL is an empty text.
 * See whorl_csv_field. */
void wh_csv_write(wh_writer *out, const char *before, const char *text);

#endif
