/* Text as people save it. */
#ifndef WH_FORMATS_TEXT_TEXT_H
#define WH_FORMATS_TEXT_TEXT_H

#include "os/file.h"
#include <string.h>

#include "base/writer.h"
#include "whorl/text.h"

/* As whorl_text_decode, but a file without a byte-order mark passes unchecked. For those of which
 * only numbers are kept, so that the encoding of a title or a comment does not matter. */
whorl_status wh_text_unchecked(wh_span file, whorl_bytes *text, whorl_error *error);

enum {
    WH_PREVIEW_SIZE = 1024
};

/* The start of the same string, for recognising a format; empty if the file is not text. */
void wh_text_preview(wh_span file, char preview[WH_PREVIEW_SIZE]);

/* As wh_writer_finish, with a zero byte after the last. */
whorl_status wh_text_finish(wh_writer *out, whorl_bytes *text, whorl_error *error);

/* Cuts the next line, ended by LF, CRLF or CR, off `*rest`. NULL when none is left. */
char *wh_text_line(char **rest);

bool wh_span_is_utf8(wh_span text);

static inline bool wh_is_utf8(const char *text)
{
    return wh_span_is_utf8((wh_span){text, strlen(text)});
}

/* See whorl_text_escape. */
void wh_write_escaped(wh_writer *out, wh_span text, bool controls);

/* Lower case, with one underscore for each run of blanks and hyphens, cut to fit. Returns `out`. */
const char *wh_text_fold(const char *text, char *out, size_t size);

#endif
