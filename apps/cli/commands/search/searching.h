/* A gallery made ready for the searches that a command line asks for. */
#ifndef CLI_SEARCHING_H
#define CLI_SEARCHING_H

#include "cli/commands/logbook.h"
#include "cli/input/crew.h"
#include "cli/input/probes.h"

enum {
    MAX_SEARCHED_AHEAD = 64
};

typedef struct searching {
    const arguments *args;
    whorl_gallery *gallery;
    logbook log;
    whorl_index *index;
    whorl_searcher *searcher;
    whorl_candidates *ahead[MAX_SEARCHED_AHEAD]; /* the lists of the next probes */
    size_t ahead_taken, ahead_count;
} searching;

/* Opens the first operand, following --device and --gpu-memory. An empty gallery is an error.
 * Call searching_close even after a failure. */
whorl_status searching_open(searching *ready, const arguments *args, whorl_error *error);
void searching_close(searching *ready);

/* The same for a member of the leader's crew. */
whorl_status searching_join(searching *ready, const arguments *args, const whorl_cluster *cluster,
                            whorl_error *error);

/* Release the query after a failure too. */
whorl_status query_for(const wanted *sought, whorl_query *query, whorl_error *error);

/* What --top, --exhaustive, --collection, --position and --threads ask for. */
whorl_search_options search_options(const arguments *args, whorl_progress progress);

/* Follows those, and the probe's steering. It searches for the waiting probes too, as that is
 * quicker, so it must be called for every probe that has features, in order. */
whorl_status searching_find(searching *ready, const probe *searched, whorl_progress progress,
                            whorl_candidates **candidates, whorl_error *error);

#endif
