/* Ways of searching for many queries sooner than one by one. */
#ifndef WH_SEARCH_BATCH_H
#define WH_SEARCH_BATCH_H

#include "search/searcher.h"

typedef struct wh_batch {
    const whorl_searcher *searcher;
    const whorl_query *queries;
    size_t count;
    whorl_search_options options; /* for each search, so without the progress */
    whorl_progress progress;
    whorl_candidates **lists; /* NULL at first; the caller frees them, also after a failure */
} wh_batch;

/* For prints that are all on a card: a few searches run at once, so that while one is on the host
 * another has the card. */
whorl_status wh_search_by_turns(const wh_batch *work, whorl_error *error);

/* For streamed prints, which then travel once for a group of queries, and for a cluster, whose
 * members must take the queries in one order. */
whorl_status wh_search_in_groups(const wh_batch *work, whorl_error *error);

#endif
