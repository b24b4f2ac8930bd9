/* Lets libtiff work on memory, in silence. */
#ifndef WH_FORMATS_IMAGE_TIFF_STREAM_H
#define WH_FORMATS_IMAGE_TIFF_STREAM_H

#include <tiffio.h>

#include "base/writer.h"
#include "os/file.h"

enum {
    WH_TIFF_MESSAGE_SIZE = 1024 /* libtiff's own figure */
};

/* Set `in` to read, or `out` to write. */
typedef struct wh_tiff_stream {
    wh_span in;
    wh_writer *out;
    uint64_t position;
    bool cut_short;                       /* something was sought past the end */
    char complaint[WH_TIFF_MESSAGE_SIZE]; /* the first since this was last emptied */
} wh_tiff_stream;

/* NULL on failure. The stream must outlive the handle. */
TIFF *wh_tiff_open(wh_tiff_stream *stream);

#endif
