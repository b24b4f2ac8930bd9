/* What a conversion did not keep. */
#ifndef WHORL_LOSSES_H
#define WHORL_LOSSES_H

#include "whorl/formats.h"
#include "whorl/note.h"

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

WHORL_END

#endif
