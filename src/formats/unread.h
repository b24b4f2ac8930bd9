/* Naming a file that Whorl does not read, and saying what to do about it. */
#ifndef WH_FORMATS_UNREAD_H
#define WH_FORMATS_UNREAD_H

#include "formats/format.h"

/* From its signature; NULL if that is unknown. */
const char *wh_unread_kind(wh_span file);

/* Of a binary format that is read. With spaces between its bytes, it passes for rows of minutiae.
 */
bool wh_is_hexadecimal_dump(wh_span file);

/* For any file that no format recognises. `formats` lists those that are read. */
void wh_describe_unread(wh_span file, const char *formats, whorl_error *error);

#endif
