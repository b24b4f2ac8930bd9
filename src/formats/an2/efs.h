/* What an examiner says of a mark in the Extended Feature Set, besides its minutiae. */
#ifndef WH_FORMATS_AN2_EFS_H
#define WH_FORMATS_AN2_EFS_H

#include "formats/an2/minutiae.h"

enum {
    WH_EFS_REGION = 300,
    WH_EFS_ORIENTATION = 301,
    WH_EFS_POSITIONS = 302,
    WH_EFS_TONAL_REVERSAL = 314,
    WH_EFS_LATERAL_REVERSAL = 315,
    WH_EFS_MINUTIAE = 331,

    WH_EFS_ANY_ORIENTATION = 180, /* as an uncertainty */
    WH_EFS_MAX_CORNERS = 99,      /* that the standard allows a region */
    WH_EFS_BOX_ITEMS = 4,         /* before the polygon in 9.300 */
};

/* The box of field 9.300, in the record's units. Its coordinates start at `origin`. */
typedef struct wh_efs_box {
    whorl_point origin, size;
} wh_efs_box;

wh_efs_box wh_efs_box_of(const wh_an2_record *record);
wh_reader wh_efs_polygon_of(const wh_an2_record *record);

/* Orientation, reversals and, if the frame has a size, the region. Arguments are those of
 * wh_an2_read_minutiae. */
whorl_status wh_efs_read_markup(const wh_an2_record *record, size_t number,
                                const wh_an2_frame *frame, whorl_input *input, whorl_print *print,
                                whorl_error *error);

#endif
