/* The files that an evaluation reads and writes. */
#ifndef CLI_EVAL_FILES_H
#define CLI_EVAL_FILES_H

#include "cli/output/output.h"

enum {
    CURVE_DECIMALS = 8 /* enough for one pair of the most that are compared */
};

/* Refuses flags that contradict each other, and outputs that would overwrite a table. */
whorl_status eval_check_flags(const arguments *args, whorl_error *error);

/* Undoes the negation of distances. */
static inline double threshold_as_given(const arguments *args, double threshold)
{
    return args->lower_is_better ? -threshold : threshold;
}

typedef struct eval_selection {
    bool (*has_answer)(const void *user, const whorl_file *file);
    const void *user;
    const char *complaint; /* about a file that has none */
} eval_selection;

/* Lists the operands from `first` on. A file whose right answer is unknown is left out and reported
 * as skipped. Fails if none is left, or if an output would overwrite an input. */
whorl_status eval_list_files(const arguments *args, size_t first, eval_selection selection,
                             output *out, whorl_file_list **files, whorl_error *error);

#endif
