/* Scoring short lists on the cores of a cluster, so that no member waits long for another. The
 * members work by the clock, and between stints those that are behind lend prints to the rest.
 * A score is the same wherever it is found, so timing never shows in a list. */
#ifndef WH_SEARCH_STINTS_H
#define WH_SEARCH_STINTS_H

#include "search/shortlist.h"

typedef struct wh_assignment {
    const whorl_query *query;
    const wh_shortlist *list; /* cut for that query, from this member's share */
    int **scores; /* one for each contender; the caller frees them, after a failure too */
} wh_assignment;

/* Collective: every member has the same queries, in the same order. */
whorl_status wh_score_in_stints(const whorl_cluster *cluster, const wh_assignment *assignments,
                                size_t count, const whorl_search_options *options,
                                whorl_error *error);

#endif
