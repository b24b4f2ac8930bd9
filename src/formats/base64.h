/* Base64 is not read, but it is told apart, since templates often leave databases in it. */
#ifndef WH_FORMATS_BASE64_H
#define WH_FORMATS_BASE64_H

#include "formats/text/text.h"

/* Decodes the start of a file into `bytes`, and gives their number, or 0 if it is not base64. */
size_t wh_base64_preview(wh_span file, uint8_t bytes[WH_PREVIEW_SIZE]);

#endif
