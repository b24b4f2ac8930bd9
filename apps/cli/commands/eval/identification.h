/* The tally of an identification test, whether its searches are run or read from a file. */
#ifndef CLI_IDENTIFICATION_H
#define CLI_IDENTIFICATION_H

#include "cli/output/output.h"

typedef struct ranked_candidate {
    whorl_trial trial;
    double fmr;
    bool hit; /* as the matcher decided */
} ranked_candidate;

typedef struct finished_search {
    const char *probe;
    const char *path; /* NULL if the scores come from a file */
    bool refused, mate_enrolled;
    const ranked_candidate *candidates; /* best first */
    size_t count;
    uint64_t searched; /* prints */
} finished_search;

/* Starts zeroed, but for `args`, `decides` and `claims`. */
typedef struct identification {
    const arguments *args;
    bool decides;  /* the candidates come with a hit decision */
    bool claims;   /* and with an `fmr`, and the searches with `searched` */
    bool unlogged; /* its searches are not all in the audit log */

    whorl_judged_search *results;
    whorl_non_mates *non_mates;
    size_t count, capacity;
    size_t longest_list;
    size_t mated, true_hits, false_hits;
    json_t *details; /* NULL unless the output is JSON */
} identification;

whorl_status identification_add(identification *test, const finished_search *search,
                                whorl_error *error);
void identification_free(identification *test);

/* Adds the searches of --from-scores. */
whorl_status identification_read(identification *test, const whorl_truth *truth, output *out,
                                 whorl_error *error);

/* Shows the figures, and writes the plots and --curve. */
whorl_status identification_show(const identification *test, output *out, whorl_error *error);

#endif
