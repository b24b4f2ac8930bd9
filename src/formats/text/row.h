/* A line of a table of numbers, however its columns are set apart. */
#ifndef WH_FORMATS_TEXT_ROW_H
#define WH_FORMATS_TEXT_ROW_H

#include "whorl/common.h"

enum {
    WH_ROW_FIELDS = 16
};

typedef struct wh_row {
    int count; /* without empty fields at the end; at most WH_ROW_FIELDS are looked at */
    const char *fields[WH_ROW_FIELDS];
    double numbers[WH_ROW_FIELDS]; /* NAN where the field is no finite number */
} wh_row;

/* Cuts `line` at its semicolons, or else its commas, or else its spaces and tabs. Quotes around a
 * field are dropped, and so is a comment from '#' on. Numbers may have a decimal comma. */
wh_row wh_row_split(char *line);

#endif
