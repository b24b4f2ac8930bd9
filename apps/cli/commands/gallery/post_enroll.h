/* The searches that follow an enrolment: for duplicates, and of the unsolved latents. */
#ifndef CLI_POST_ENROLL_H
#define CLI_POST_ENROLL_H

#include "cli/commands/casework/casework.h"

/* The ids of a run. It starts zeroed. */
typedef struct enrolled_ids {
    char **ids;
    size_t count, capacity;
    bool out_of_memory;
} enrolled_ids;

void enrolled_ids_add(enrolled_ids *people, const char *id);
void enrolled_ids_free(enrolled_ids *people);

/* Follows --check-duplicates and --no-search. Duplicates are rows, or in JSON a field. */
whorl_status post_enroll_search(const enrolled_ids *people, const arguments *args,
                                whorl_progress progress, output *out, whorl_error *error);

#endif
