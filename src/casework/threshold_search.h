/* A run of searches that keeps only the hits, at a threshold that allows for its whole size. */
#ifndef WH_CASEWORK_THRESHOLD_SEARCH_H
#define WH_CASEWORK_THRESHOLD_SEARCH_H

#include "casework/casework.h"

enum {
    WH_TRAWL_QUERIES = 64 /* searched at a time */
};

typedef struct wh_trawl {
    whorl_run_options options;
    uint64_t comparisons; /* that the threshold allows for */
    whorl_index *index;   /* these two are owned */
    whorl_searcher *searcher;

    size_t count;
    whorl_query queries[WH_TRAWL_QUERIES];
    whorl_candidates *lists[WH_TRAWL_QUERIES];
} wh_trawl;

whorl_status wh_trawl_begin(wh_trawl *trawl, const whorl_run_options *options, whorl_error *error);

/* Adds a query to the batch. */
whorl_status wh_trawl_add(wh_trawl *trawl, const whorl_template *features,
                          const whorl_steering *steering, whorl_error *error);

/* Searches the index for the batch. Each list is long enough to hold all of its query's hits. */
whorl_status wh_trawl_search(wh_trawl *trawl, whorl_error *error);

/* The chance of so good a candidate among all the comparisons, if none were of mates. */
double wh_trawl_fpir(const wh_trawl *trawl, const whorl_candidate *candidate);

/* A query's hit of this rank, from 0, or NULL past the last. */
const whorl_candidate *wh_trawl_hit(const wh_trawl *trawl, size_t query, size_t rank);

/* The settings, for the audit log. */
json_t *wh_trawl_settings(const wh_trawl *trawl);

/* The first empties the batch; the second also frees the index. */
void wh_trawl_clear(wh_trawl *trawl);
void wh_trawl_release(wh_trawl *trawl);

#endif
