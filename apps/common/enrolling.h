/* What the flags ask of an enrolment. */
#ifndef COMMON_ENROLLING_H
#define COMMON_ENROLLING_H

#include "common/flags.h"

extern const char *const OUTCOME_NAMES[WHORL_OUTCOME_SKIPPED + 1];

/* Room for --meta, split into keys and values. */
typedef struct facts {
    whorl_metadata pairs[MAX_LIST_ITEMS];
    char keys[MAX_LIST_ITEMS][WHORL_MAX_NAME + 1];
} facts;

/* The options borrow from `args` and `split`. Reports and progress are left to the caller. */
whorl_status ingest_options(const arguments *args, facts *split, whorl_ingest_options *options,
                            whorl_error *error);

#endif
