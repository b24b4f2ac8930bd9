/* `search --report`: a search report for each probe. */
#ifndef CLI_REPORTS_H
#define CLI_REPORTS_H

#include "cli/commands/search/results.h"

/* These two come before and after all the probes, whether or not there is a --report. */
whorl_status reports_begin(search_run *search, whorl_error *error);
whorl_status reports_end(const search_run *search, whorl_error *error);

/* `*print` is the number of the candidate that the report compares, or 0. A probe whose list lacks
 * the --candidate gets no report. */
whorl_status reports_write(search_run *search, const probe *searched,
                           const whorl_candidates *candidates, int64_t *print, whorl_error *error);

#endif
