/* Screens and ranks a batch of searches, in whichever way suits the searcher. */
#ifndef WH_SEARCH_SCHEDULER_H
#define WH_SEARCH_SCHEDULER_H

#include "search/ranking.h"

typedef struct wh_batch {
    const whorl_searcher *searcher;
    wh_ranking *searches; /* new ones, which the caller ends */
    size_t count;
    whorl_search_options options; /* their progress must be empty, unless there is one search */
    wh_rank_limits limits;
    whorl_progress progress; /* counts searches, on the caller's thread */
} wh_batch;

whorl_status wh_schedule(const wh_batch *batch, whorl_error *error);

#endif
