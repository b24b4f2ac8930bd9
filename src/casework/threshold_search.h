/* A run of searches that keeps only the hits, at a threshold that allows for its whole size. */
#ifndef WH_CASEWORK_THRESHOLD_SEARCH_H
#define WH_CASEWORK_THRESHOLD_SEARCH_H

#include "casework/casework.h"

enum {
    WH_THRESHOLD_BATCH = 64 /* searched at a time */
};

typedef struct wh_threshold_search {
    whorl_run_options options;
    uint64_t comparisons; /* that the threshold allows for */
    whorl_index *index;   /* these two are owned */
    whorl_searcher *searcher;

    size_t count;
    whorl_query queries[WH_THRESHOLD_BATCH];
    whorl_candidates *lists[WH_THRESHOLD_BATCH];
} wh_threshold_search;

whorl_status wh_threshold_search_begin(wh_threshold_search *search,
                                       const whorl_run_options *options, whorl_error *error);

/* Adds a query to the batch. */
whorl_status wh_threshold_search_add(wh_threshold_search *search, const whorl_template *features,
                                     const whorl_steering *steering, whorl_error *error);

/* Searches the index for the batch. Each list is long enough to hold all of its query's hits. */
whorl_status wh_threshold_search_run(wh_threshold_search *search, whorl_error *error);

/* The chance of so good a candidate among all the comparisons, if none were of mates. */
double wh_threshold_search_fpir(const wh_threshold_search *search,
                                const whorl_candidate *candidate);

/* A query's hit of this rank, from 0, or NULL past the last. */
const whorl_candidate *wh_threshold_search_hit(const wh_threshold_search *search, size_t query,
                                               size_t rank);

/* The settings, for the audit log. */
json_t *wh_threshold_search_settings(const wh_threshold_search *search);

/* The first empties the batch; the second also frees the index. */
void wh_threshold_search_clear(wh_threshold_search *search);
void wh_threshold_search_release(wh_threshold_search *search);

#endif
