/* A line of a table of numbers, however its columns are set apart. */
#ifndef WH_FORMATS_TEXT_ROW_H
#define WH_FORMATS_TEXT_ROW_H

#include "formats/text/csv.h"

/* Drops a comment from '#' on, and turns typeset minus signs and spaces into plain ones. */
void wh_row_tidy(char *line);

/* A reader that cuts `line` at its semicolons, or else its commas, or else its spaces and tabs.
 * Commas that all lie within blank-separated numbers are decimal marks. */
wh_csv wh_row_fields(char *line);

#endif
