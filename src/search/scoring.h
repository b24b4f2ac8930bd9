/* Giving a short list to the full matcher. */
#ifndef WH_SEARCH_SCORING_H
#define WH_SEARCH_SCORING_H

#include "search/shortlist.h"

enum {
    WH_NOT_COMPARED = -1
};

/* Allocates, for the caller to free after a failure too, a row for each contender that holds its
 * score against each query, or WH_NOT_COMPARED where the position does not fit. */
whorl_status wh_score_list(const whorl_searcher *searcher, const wh_shortlist *list,
                           const whorl_query *queries, size_t query_count,
                           const whorl_search_options *options, int **scores, whorl_error *error);

/* One score of such a row, found on the calling thread. */
whorl_status wh_score_print(const whorl_query *query, wh_span encoded, int *score,
                            whorl_error *error);

/* The public part comes first, and points into what the rest owns. */
typedef struct wh_owned_candidate {
    whorl_candidate candidate;
    char *id;
    whorl_match *match;
} wh_owned_candidate;

/* Pairs are wanted for so few prints that it is cheaper to find them again than to keep them.
 * Release `owned` after a failure too. */
whorl_status wh_explain(const whorl_query *query, const wh_contender *contender, size_t searched,
                        wh_owned_candidate *owned, whorl_error *error);
void wh_candidate_release(wh_owned_candidate *owned);

#endif
