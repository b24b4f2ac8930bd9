/* Giving a short list to the full matcher. */
#ifndef WH_SEARCH_SCORING_H
#define WH_SEARCH_SCORING_H

#include "search/shortlist.h"

enum {
    WH_NOT_COMPARED = -1
};

/* One query's scores for a list. It starts zeroed. */
typedef struct wh_scoring {
    int *scores; /* of each entry; WH_NOT_COMPARED where the position does not fit */
    bool done;
    size_t reached;         /* how far down the list it is, for reports of progress */
    size_t variant;         /* of the query; see variants.h */
    int *latest;            /* the scores of that variant, if it is not the first */
    size_t on_gpu, on_host; /* the next entry for each, in this variant */
} wh_scoring;

/* Goes on until it is done, or the deadline is past. */
whorl_status wh_score_list(const whorl_searcher *searcher, const wh_shortlist *list,
                           const whorl_query *query, const whorl_search_options *options,
                           double deadline, wh_scoring *scoring, whorl_error *error);
void wh_scoring_release(wh_scoring *scoring);

/* The public part comes first, and points into what the rest owns. */
typedef struct wh_owned_candidate {
    whorl_candidate candidate;
    char *id;
    whorl_match *match;
} wh_owned_candidate;

/* Pairs are wanted for so few prints that it is cheaper to find them again than to keep them.
 * Release `owned` after a failure too. */
whorl_status wh_make_candidate(const whorl_query *query, const wh_shortlist_entry *entry,
                               size_t searched, wh_owned_candidate *owned, whorl_error *error);
void wh_candidate_release(wh_owned_candidate *owned);

#endif
