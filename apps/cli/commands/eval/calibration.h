/* The table and the plot of claimed against observed false-match rates. */
#ifndef CLI_CALIBRATION_H
#define CLI_CALIBRATION_H

#include "cli/output/output.h"

/* Refuses --calibration-plot for a score file that lacks the columns `needed`. */
whorl_status calibration_check(const arguments *args, bool has_columns, const char *needed,
                               whorl_error *error);

/* Shows the table, and writes --calibration-plot. `footnote` may be NULL. */
whorl_status calibration_show(const whorl_non_mates *groups, size_t count, const char *footnote,
                              const arguments *args, output *out, whorl_error *error);

#endif
