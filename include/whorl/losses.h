/* What a conversion did not keep. */
#ifndef WHORL_LOSSES_H
#define WHORL_LOSSES_H

#include "whorl/probe_input.h"

WHORL_BEGIN

/* It owns nothing. */
typedef struct whorl_conversion {
    const whorl_print *prints; /* that were written */
    size_t print_count;
    const char *format; /* a name, or a path whose extension gives it */
    whorl_bytes written;
    /* For an image: its own file, which may have colour or depth to lose, or zeroed; and which
     * print of that it is, as for whorl_picture_decode. */
    whorl_bytes original;
    size_t original_print;
    WHORL_SPARE;
} whorl_conversion;

/* One note that names every loss; it is empty if there is none. */
whorl_status whorl_conversion_losses(const whorl_conversion *conversion, whorl_note *note,
                                     whorl_error *error);

/* What is left out when one print of a file is saved in `format`, with its template if it has been
 * extracted. They count from 0; false past the last. */
bool whorl_probe_input_loss(const whorl_probe_input *probe, const char *format,
                            const whorl_write_options *options, size_t number, whorl_note *note);

WHORL_END

#endif
