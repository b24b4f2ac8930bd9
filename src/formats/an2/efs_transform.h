/* Keeping a Type-9 record's features on their skin when its region, resolution or list of minutiae
 * changes. What cannot follow is refused, never left where it would be false. */
#ifndef WH_FORMATS_AN2_EFS_TRANSFORM_H
#define WH_FORMATS_AN2_EFS_TRANSFORM_H

#include "formats/an2/draft.h"
#include "formats/an2/efs.h"

/* Multiplies every length. */
whorl_status wh_an2_rescale(wh_an2_draft *draft, whorl_point factor, whorl_error *error);

/* Counts the EFS fields from another box, which must hold the present one. */
whorl_status wh_an2_rebox(wh_an2_draft *draft, wh_efs_box box, whorl_error *error);

/* Minutia N, counted from 1, has become `numbers[N - 1]`, or 0 if it is gone; what is said of such
 * a one goes with it. */
void wh_an2_renumber(wh_an2_draft *draft, const int *numbers, size_t count);

#endif
