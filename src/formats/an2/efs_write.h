/* Putting a print's markup into a Type-9 record, in the Extended Feature Set. */
#ifndef WH_FORMATS_AN2_EFS_WRITE_H
#define WH_FORMATS_AN2_EFS_WRITE_H

#include "formats/an2/draft.h"

/* What differs from the record. */
typedef struct wh_efs_changes {
    bool region, orientation, positions, tone, reversal, minutiae;
} wh_efs_changes;

wh_efs_changes wh_efs_changes_between(const whorl_print *was, const whorl_print *is);

/* The record's lengths are the print's pixels at `frame_ppi`. One without EFS gets every field. */
whorl_status wh_efs_write(wh_an2_draft *draft, const whorl_print *print, wh_efs_changes changes,
                          whorl_point frame_ppi, whorl_error *error);

#endif
