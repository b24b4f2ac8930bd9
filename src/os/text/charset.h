/* The system's converter of encodings. */
#ifndef WH_OS_TEXT_CHARSET_H
#define WH_OS_TEXT_CHARSET_H

#include "base/writer.h"
#include "os/file.h"

/* Appends the text in UTF-8, as far as it is valid in `encoding`; past that is WHORL_ERR_FORMAT.
 * An unknown encoding is WHORL_ERR_ARGUMENT. */
whorl_status wh_write_utf8(wh_writer *out, wh_span text, const char *encoding, whorl_error *error);

#endif
