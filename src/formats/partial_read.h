/* Files of several images, where one that cannot be read must not cost the others. */
#ifndef WH_FORMATS_PARTIAL_READ_H
#define WH_FORMATS_PARTIAL_READ_H

#include "formats/input.h"

typedef struct wh_partial_read {
    whorl_input *input;
    const char *noun; /* such as "page" */
    size_t count, failures;
    whorl_error first_failure;
} wh_partial_read;

/* Counts the next part and, if reading it ended in the failure `cause`, names it in a note. Fails
 * only when the file must be given up. */
whorl_status wh_partial_read_count(wh_partial_read *parts, whorl_status status,
                                   const whorl_error *cause, whorl_error *error);

/* Fails if no part could be read. */
whorl_status wh_partial_read_finish(const wh_partial_read *parts, whorl_error *error);

#endif
