/* Text in and out. The library's own is UTF-8, and it never guesses at another encoding. */
#ifndef WHORL_TEXT_H
#define WHORL_TEXT_H

#include "whorl/common.h"

WHORL_BEGIN

/* An encoding is named as iconv names it, such as "windows-1252". NULL stands for UTF-8. */
whorl_status whorl_encoding_check(const char *encoding, whorl_error *error);

/* The functions below give a C string, whose zero byte is not counted in its size. */

/* To UTF-8, from the encoding that a byte-order mark declares, or else from `encoding`. Text that
 * is not valid in it is WHORL_ERR_FORMAT, with its line. */
whorl_status whorl_text_decode(const void *data, size_t size, const char *encoding,
                               whorl_bytes *text, whorl_error *error);

/* For showing any bytes, such as a file's name. What is not UTF-8 is spelt \xNN. With `controls`,
 * so are control characters and overrides of the writing direction. */
whorl_status whorl_text_escape(const char *bytes, bool controls, whorl_bytes *text,
                               whorl_error *error);

/* One field of CSV: in quotes if need be, and with ' before what a spreadsheet would run. */
whorl_status whorl_csv_field(const char *text, whorl_bytes *field, whorl_error *error);

WHORL_END

#endif
