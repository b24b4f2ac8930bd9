/* Working out what the commas and semicolons of a text matrix mean. */
#ifndef WH_FORMATS_TEXT_MATRIX_STYLE_H
#define WH_FORMATS_TEXT_MATRIX_STYLE_H

#include "whorl/common.h"

typedef enum wh_mark {
    WH_MARK_NONE = 0, /* part of a cell */
    WH_MARK_BLANK,
    WH_MARK_QUOTE,
    WH_MARK_COMMA,
    WH_MARK_SEMICOLON,
    WH_MARK_OPEN,
    WH_MARK_CLOSE,
    WH_MARK_END, /* of the line or the text */
} wh_mark;

extern const uint8_t wh_marks[UINT8_MAX + 1];

static inline wh_mark wh_mark_of(char letter)
{
    return wh_marks[(uint8_t)letter];
}

/* Drops comments and a leading "name =" or "array(", ends every line with LF, and turns typeset
 * minus signs and spaces into plain ones. Lines keep their numbers. */
void wh_matrix_tidy(char *text);

typedef struct wh_matrix_style {
    bool decimal_commas;    /* otherwise they separate, except inside quotes */
    bool semicolon_columns; /* otherwise they end rows */
} wh_matrix_style;

/* For a tidied text. Fails, naming a line, if it can be read in two ways. */
whorl_status wh_matrix_style_of(const char *text, wh_matrix_style *style, whorl_error *error);

#endif
