/* A one-to-one test, whether its scores are computed or read from a file. */
#ifndef CLI_VERIFICATION_H
#define CLI_VERIFICATION_H

#include "cli/output/output.h"

enum {
    MAX_VERIFIED_PRINTS = 5000 /* 12.5 million pairs, whose scores take 200 MB */
};

/* Starts zeroed, but for `args` and `source`. */
typedef struct verification {
    const arguments *args;
    const char *source; /* the folder or file that messages name */
    const char *names[MAX_VERIFIED_PRINTS];
    uint32_t fingers[MAX_VERIFIED_PRINTS];
    size_t print_count;
    whorl_trial *trials; /* in the order of whorl_score_pairs */
    double *fmrs;        /* claimed for each; NULL if a score file claims none */
    size_t trial_count;
} verification;

/* The length of FINGER in FINGER_IMPRESSION; 0 for a name of another form. */
size_t finger_length(const char *name);
bool is_same_finger(const char *a, const char *b);

/* The name must outlive the test. */
whorl_status verification_add(verification *test, const char *name, whorl_error *error);

/* Makes the pairs, all failed so far. It needs only the names, so a set that cannot be evaluated is
 * refused before any work is done. The caller frees `trials` and `fmrs`. */
whorl_status verification_pair(verification *test, bool with_fmrs, whorl_error *error);

/* Takes the scores, and also the prints if none has been added. */
whorl_status verification_read(verification *test, const whorl_scores *scores, whorl_error *error);

/* Shows the figures, and writes the plots and --curve. Leaves the trials in another order. */
whorl_status verification_show(verification *test, output *out, whorl_error *error);

#endif
