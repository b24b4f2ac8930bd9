/* What a conversion did not keep, found by reading the result back, so that no list of what each
 * format holds can fall out of date. Each loss becomes a note on the input. */
#ifndef CLI_CONVERSION_DIFF_H
#define CLI_CONVERSION_DIFF_H

#include "cli/output/output.h"

typedef struct conversion {
    const char *from, *to; /* paths */
    const char *format;    /* a name, or the path whose extension gives it */
    whorl_write_options options;
    output *out;
} conversion;

whorl_status note_minutiae_losses(const conversion *done, const whorl_bytes *written,
                                  const whorl_print *prints, size_t count, whorl_error *error);

/* `page` is as for whorl_read_raster. */
whorl_status note_image_losses(const conversion *done, const whorl_print *print, size_t page,
                               whorl_error *error);

#endif
