/* Text as people save it. */
#ifndef WH_FORMATS_TEXT_TEXT_H
#define WH_FORMATS_TEXT_TEXT_H

#include "os/file.h"

/* The file as a C string, to be freed: without its byte-order mark, and in UTF-8 if that mark
 * said UTF-16. Other bytes pass unchanged. A file that holds zeros is WHORL_ERR_FORMAT. */
whorl_status wh_text_decode(wh_span file, char **text, whorl_error *error);

enum {
    WH_PREVIEW_SIZE = 1024
};

/* The start of the same string, for recognising a format; empty if the file is not text. */
void wh_text_preview(wh_span file, char preview[WH_PREVIEW_SIZE]);

/* Cuts the next line, ended by LF, CRLF or CR, off `*rest`. NULL when none is left. */
char *wh_text_line(char **rest);

bool wh_is_utf8(const char *text);

/* A copy, to be freed, with accents joined to their letters or apart. NULL unless it is UTF-8. */
char *wh_text_normalise(const char *text, bool composed);

/* Copies the text, taking it for Windows-1252 unless it is UTF-8. `out` has wh_utf8_room bytes. */
size_t wh_utf8_room(const char *text);
void wh_text_to_utf8(const char *text, char *out);

/* Lower case, with one underscore for each run of blanks and hyphens, cut to fit. Returns `out`. */
const char *wh_text_fold(const char *text, char *out, size_t size);

#endif
