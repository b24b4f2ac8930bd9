/* The searches that follow an enrolment: for duplicates, and of the unsolved latents. */
#ifndef CLI_NEWCOMERS_H
#define CLI_NEWCOMERS_H

#include "commands/casework/casework.h"

/* The ids of a run. It starts zeroed. */
typedef struct newcomers {
    char **ids;
    size_t count, capacity;
    bool out_of_memory;
} newcomers;

void newcomers_add(newcomers *people, const char *id);
void newcomers_free(newcomers *people);

/* Follows --check-duplicates and --no-search. Duplicates are rows, or in JSON a field. */
whorl_status newcomers_search(const newcomers *people, const arguments *args,
                              whorl_progress progress, output *out, whorl_error *error);

#endif
