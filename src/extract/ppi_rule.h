/* The one rule for which resolution a print is used at. */
#ifndef WH_EXTRACT_PPI_RULE_H
#define WH_EXTRACT_PPI_RULE_H

#include "whorl/enhance.h"
#include "whorl/resolution.h"

/* whorl_check_resolution with the threads, the device and the extractor of `how`. NULL is one CPU
 * thread. */
whorl_status wh_check_resolution(const whorl_print *print, const whorl_enhance_options *how,
                                 whorl_resolution *resolution, whorl_error *error);

/* Measures the print, and sets `used_ppi`. `asked` is whorl_overrides.auto_ppi. */
whorl_status wh_choose_ppi(const whorl_print *print, bool asked, const whorl_enhance_options *how,
                           whorl_resolution *resolution, whorl_error *error);

static inline bool wh_is_overruled(const whorl_resolution *resolution)
{
    return resolution->used_ppi != resolution->stated_ppi;
}

/* Refuses a resolution that is too unsure for a stored template, which is met at that scale only.
 */
whorl_status wh_check_ppi_storable(const whorl_resolution *resolution, whorl_error *error);

#endif
