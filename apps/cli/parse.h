/* From the command line to a command and its arguments. */
#ifndef CLI_PARSE_H
#define CLI_PARSE_H

#include "cli/commands/command.h"
#include "cli/suggest.h"

typedef struct invocation {
    const command *chosen; /* or NULL */
    const char *group;     /* or NULL; "gallery" in "whorl gallery ..." */
    arguments args;
    char unknown_flag[2 * MAX_WORD]; /* the first one, or empty */
} invocation;

/* Success means a command to run, or a wish for help or the version. Even on failure `call`
 * holds as much as was understood. It borrows `words`, which are reordered. */
whorl_status parse_command_line(char **words, int count, invocation *call, whorl_error *error);

#endif
