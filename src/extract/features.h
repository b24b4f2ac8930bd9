/* From the ridges of any front end to a template. */
#ifndef WH_EXTRACT_FEATURES_H
#define WH_EXTRACT_FEATURES_H

#include "enhance/ridges.h"
#include "whorl/enhance.h"
#include "whorl/template.h"

/* Minutiae and maps; the template's source is the caller's to fill in. */
whorl_status wh_template_from_ridges(const wh_ridges *ridges, const whorl_stage_hook *hook,
                                     whorl_template **result, whorl_error *error);

#endif
