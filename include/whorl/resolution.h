/* Judging an image's resolution by how far apart its ridges lie. */
#ifndef WHORL_RESOLUTION_H
#define WHORL_RESOLUTION_H

#include "whorl/common.h"
#include "whorl/note.h"
#include "whorl/template.h"

WHORL_BEGIN

typedef enum whorl_spacing {
    WHORL_SPACING_UNMEASURED = 0, /* there is no image */
    WHORL_SPACING_UNCLEAR,        /* too few clear ridges to tell */
    WHORL_SPACING_AGREES,
    WHORL_SPACING_CONTRADICTS, /* no adult's finger has such ridges at the stated resolution */
} whorl_spacing;

typedef struct whorl_resolution {
    whorl_spacing spacing;
    double period; /* the image's pixels from ridge to ridge; 0 unless it agrees or contradicts */
    double stated_ppi; /* the print's own */
    /* The stated one, unless that is contradicted. Then it is 500 or 1000 if either fits, and
     * otherwise an estimate from about 250 to 2400, which may be 15% out since fingers differ. */
    double ppi;
    /* What came of it: the stated one, unless whorl_probe_input_open or enrolment overruled that.
     */
    double used_ppi;
    whorl_ppi_origin origin; /* of the stated one */
    bool asked;              /* the caller wanted it judged by the ridges */
    uint64_t spare[6];
} whorl_resolution;

/* Looks only within the print's region. Quick for a clear print whose resolution is right. It only
 * measures; whorl_probe_input_open acts on the answer. */
whorl_status whorl_check_resolution(const whorl_print *print, whorl_resolution *resolution,
                                    whorl_error *error);

/* What to tell the user of it; empty if the file's resolution is used and is not in doubt. */
whorl_note whorl_resolution_note(const whorl_resolution *resolution);

/* Whether that note tells only of the usual assumption, or of what the caller asked for. */
bool whorl_resolution_is_routine(const whorl_resolution *resolution);

WHORL_END

#endif
