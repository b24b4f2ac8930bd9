/* The separate marks that an image shows, as its template has them. */
#ifndef WHORL_FOUND_MARKS_H
#define WHORL_FOUND_MARKS_H

#include "whorl/template.h"

WHORL_BEGIN

#define WHORL_MAX_FOUND_MARKS 16
#define WHORL_MAX_FOUND_CORNERS 24

typedef struct whorl_found_mark {
    /* A convex outline in the image's own pixels, which can serve as a whorl_region. */
    whorl_point corners[WHORL_MAX_FOUND_CORNERS];
    size_t corner_count;
    size_t minutia_count;
    int quality; /* as in whorl_template_info */
    WHORL_SPARE;
} whorl_found_mark;

/* Best first. It owns nothing. */
typedef struct whorl_found_marks {
    size_t count;
    whorl_found_mark items[WHORL_MAX_FOUND_MARKS];
} whorl_found_marks;

/* Ridges are separate marks where a gap, a crease or a narrow neck parts them. Only a template that
 * was extracted from an image has any. */
whorl_status whorl_find_marks(const whorl_template *features, whorl_found_marks *marks,
                              whorl_error *error);

WHORL_END

#endif
