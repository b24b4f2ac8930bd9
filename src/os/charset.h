/* Other encodings to UTF-8, by the system's converter. */
#ifndef WH_OS_CHARSET_H
#define WH_OS_CHARSET_H

#include "os/file.h"

/* `text` starts with a byte-order mark. Fills at most `room` bytes of `out`, and counts them in
 * `*length`. False unless all was valid and fitted. */
bool wh_from_utf16(wh_span text, char *out, size_t room, size_t *length);

/* `room` is three bytes for each of the text's, and one. A byte that Windows-1252 lacks is kept as
 * it is. */
void wh_from_windows_1252(const char *text, char *out, size_t room);

#endif
