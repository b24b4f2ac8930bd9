/* The numbers of an .xyt file, however it was saved and whatever they mean. */
#ifndef WH_FORMATS_MINUTIAE_XYT_TABLE_H
#define WH_FORMATS_MINUTIAE_XYT_TABLE_H

#include <math.h>

#include "os/file.h"
#include "whorl/template.h"

/* There is no signature: any text with a line of three numbers near its start is tried. */
bool wh_is_xyt_table(wh_span file);

/* At least one row, with its values as written. Free `*rows`, which is NULL after a failure. */
whorl_status wh_read_xyt_table(wh_span file, whorl_minutia **rows, size_t *count,
                               whorl_error *error);

/* The direction that a stored angle stands for. */
static inline double wh_xyt_degrees(double stored, bool m1)
{
    return fmod(m1 ? 2 * stored : stored + 360 + 180, 360);
}

static inline whorl_status wh_fail_either_convention(size_t count, whorl_error *error)
{
    const whorl_print both = {.minutia_count = count, .other_reading = WHORL_MAY_BE_M1};
    return whorl_print_check_reading(&both, error);
}

#endif
