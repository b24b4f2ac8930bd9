/* Finger minutiae records: ISO/IEC 19794-2 and ANSI INCITS 378. Their editions share a signature
 * and the form of a minutia, and differ in their headers. */
#ifndef WH_FORMATS_MINUTIAE_FMR_H
#define WH_FORMATS_MINUTIAE_FMR_H

#include "formats/format.h"

typedef enum wh_fmr_edition {
    WH_FMR_NONE,
    WH_FMR_ISO_2005,
    WH_FMR_ISO_2011,
    WH_FMR_ANSI_2004,
    WH_FMR_ANSI_2009, /* with or without its amendment */
} wh_fmr_edition;

#define WH_FMR_MAGIC "FMR"

enum {
    WH_FMR_TAG_SIZE = 4, /* of the magic, and of the version; each ends in a zero */
    WH_FMR_COORDINATE_BITS = 14,
    WH_FMR_MAX_COORDINATE = (1 << WH_FMR_COORDINATE_BITS) - 1,
    WH_FMR_MAX_MINUTIAE = 255,
    WH_FMR_MINUTIA_SIZE = 6,

    WH_FMR_ISO_2005_HEADER = 24,
    WH_FMR_ANSI_2004_HEADER = 26,
    WH_FMR_ISO_2011_HEADER = 15,
    WH_FMR_ISO_2011_EMPTY_VIEW = 34,
    WH_FMR_CAPTURE_TIME_SIZE = 9,
    WH_FMR_DEVICE_SIZE = 5,
};

_Static_assert(WHORL_MINUTIA_ENDING == 1 && WHORL_MINUTIA_BIFURCATION == 2,
               "the records number the types as Whorl does");

/* Steps of direction to the turn. */
static inline int wh_fmr_turn(wh_fmr_edition edition)
{
    return edition == WH_FMR_ISO_2005 || edition == WH_FMR_ISO_2011 ? 256 : 180;
}

wh_fmr_edition wh_fmr_edition_of(wh_span file);

whorl_status wh_fmr_read(wh_span bytes, whorl_input *input, whorl_error *error);

/* In any edition but ANSI's of 2009. */
whorl_status wh_fmr_write(wh_fmr_edition edition, const whorl_print *prints, size_t count,
                          wh_writer *out, whorl_error *error);

#endif
