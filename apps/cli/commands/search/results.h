/* The rows of `search`, for one probe or for several together. */
#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H

#include "cli/commands/search/output_names.h"
#include "cli/commands/search/session.h"

typedef struct search_run {
    const arguments *args;
    output *out;
    whorl_file_list *files;
    search_session session;
    output_names pictures, reports;
} search_run;

/* A row ranks a finger or a person. The rest of its columns describe one comparison: the only one,
 * or that person's strongest. */
typedef struct result {
    const char *name;
    size_t rank;
    double score, fmr, fpir;
    size_t pair_count;
    const probe *searched;
    const whorl_candidate *candidate;
    const char *picture, *report; /* or NULL */
    json_t *pairs, *probes;       /* taken over; or NULL */
} result;

void results_begin(const search_run *search);
void results_add(const search_run *search, const result *row);
whorl_note results_explain_none(const search_run *search, const whorl_probe_input *input);

/* A whole run searches the gallery as it was at the start, so a candidate may have gone since. That
 * is no failure: it gives NULL, and a note. */
whorl_status candidate_template(const search_run *search, const probe *searched,
                                const whorl_candidate *candidate, whorl_template **features,
                                whorl_error *error);

/* The row of one comparison. At rank 1 it draws the picture, if one was asked for. */
whorl_status result_of(search_run *search, const probe *searched, const whorl_candidate *candidate,
                       size_t rank, result *row, whorl_error *error);

/* Appends the row to a JSON array. */
whorl_status result_append(const search_run *search, const result *row, json_t *array,
                           whorl_error *error);

/* `search --together`: all the probes at once, for one list of people. */
whorl_status search_together(search_run *search, whorl_error *error);

#endif
