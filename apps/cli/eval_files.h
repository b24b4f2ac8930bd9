/* The files that an evaluation is run on. */
#ifndef CLI_EVAL_FILES_H
#define CLI_EVAL_FILES_H

#include "output.h"

typedef struct eval_selection {
    bool (*has_answer)(const void *user, const whorl_file *file);
    const void *user;
    const char *complaint; /* about a file that has none */
} eval_selection;

/* Lists the operands from `first` on. A file whose right answer is unknown is left out and reported
 * as skipped. Fails if none is left, or if --plot or --scores would overwrite an input. */
whorl_status eval_list_files(const arguments *args, size_t first, eval_selection selection,
                             output *out, whorl_file_list **files, whorl_error *error);

#endif
