/* Another program, run without a shell, whose standard output is read as it comes. */
#ifndef WH_OS_CHILD_H
#define WH_OS_CHILD_H

#include <stdio.h>

#include "base/writer.h"

typedef struct wh_child {
    intptr_t id; /* 0 if none is running */
    FILE *output;
    intptr_t complaints; /* its standard error */
} wh_child;

typedef struct wh_child_outcome {
    bool succeeded;
    bool never_ran;       /* some systems tell of a missing program only now */
    char complaint[8192]; /* how its standard error began */
} wh_child_outcome;

/* `arguments` ends with NULL; the first is sought on the PATH, or else WHORL_ERR_NOT_FOUND. */
whorl_status wh_child_start(const char *const *arguments, wh_child *child, whorl_error *error);

/* For a child whose output has ended. */
wh_child_outcome wh_child_wait(wh_child *child);

/* Kills and reaps the child, if it has not been waited for. */
void wh_child_stop(wh_child *child);

/* Whether its output can be read, or has ended. It waits up to a second for that. */
bool wh_child_await_output(const wh_child *child);

/* Runs a child to its end, and gathers its output. WHORL_ERR_LIMIT if it is killed for passing the
 * deadline, a time of wh_steady_seconds, or for writing over `most` bytes. */
whorl_status wh_child_run(const char *const *arguments, double deadline, size_t most,
                          wh_writer *output, wh_child_outcome *outcome, whorl_error *error);

#endif
