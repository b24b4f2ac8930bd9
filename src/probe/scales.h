/* Second thoughts on a probe's resolution, once it is extracted. */
#ifndef WH_PROBE_SCALES_H
#define WH_PROBE_SCALES_H

#include "whorl/probe_input.h"

/* `*features` and `outcome` are what whorl_extract_print gave, and may be replaced. Returns the
 * outcome's status. */
whorl_status wh_review_scale(whorl_probe_input *opened, const whorl_extract_options *options,
                             whorl_template **features, whorl_error *outcome);

/* Gives a measured resolution to the probe's file and images. */
whorl_status wh_adopt_ppi(whorl_probe_input *opened, double ppi, whorl_error *error);

#endif
