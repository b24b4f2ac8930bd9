/* Bare grey pixels, row by row from the top left, whose size the caller gives. */
#ifndef WH_FORMATS_IMAGE_RAW_H
#define WH_FORMATS_IMAGE_RAW_H

#include "whorl/formats.h"

/* The bits to a pixel, 4, 8 or 16, at which the given size fills the file; or else 0. */
int wh_raw_depth(const whorl_read_options *options, size_t file_size);

#endif
