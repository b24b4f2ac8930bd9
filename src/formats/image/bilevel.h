/* Black and white pixels inside a record. */
#ifndef WH_FORMATS_IMAGE_BILEVEL_H
#define WH_FORMATS_IMAGE_BILEVEL_H

#include "base/reader.h"
#include "formats/decode_limits.h"

/* Plain data has eight pixels to a byte, the first in its highest bit, with 1 for black; its rows
 * may be padded to a byte. Compressed data is Group 4 facsimile, bare or, as in NIST's own
 * sample, in a TIFF. */
whorl_status wh_bilevel_decode(wh_reader data, int width, int height, bool compressed,
                               wh_size_limit limit, whorl_image **image, whorl_error *error);

#endif
