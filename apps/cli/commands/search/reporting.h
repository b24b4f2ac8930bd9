/* `search --report`: a case report for each probe. */
#ifndef CLI_REPORTING_H
#define CLI_REPORTING_H

#include "cli/commands/search/results.h"

/* What --case, --exhibit, --mark, --candidate and --fast say of the report on the file at `path`.
 */
whorl_case_report report_as_asked(const arguments *args, const char *path);

/* These two come before and after all the probes, whether or not there is a --report. */
whorl_status reports_begin(search_run *search, whorl_error *error);
whorl_status reports_end(const search_run *search, whorl_error *error);

/* `*print` is the number of the candidate that the report compares, or 0. A probe whose list lacks
 * the --candidate gets no report. */
whorl_status reports_write(search_run *search, const probe *searched,
                           const whorl_candidates *candidates, int64_t *print, whorl_error *error);

#endif
