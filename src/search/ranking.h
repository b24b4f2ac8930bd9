/* The rest of a search, once its query has been screened: it cuts a short list and scores it with
 * the full matcher, goes further if that settles nothing, and reports each finger's best. */
#ifndef WH_SEARCH_RANKING_H
#define WH_SEARCH_RANKING_H

#include "search/scoring.h"

typedef struct wh_search_round {
    wh_shortlist list;
    wh_scoring scoring;
} wh_search_round;

/* One search. It starts zeroed but for the query, and may be moved between calls. */
typedef struct wh_ranking {
    const whorl_query *query;
    uint16_t *screened; /* as for wh_cut_shortlist; only the first call uses them */
    size_t steps_taken;
    wh_search_round first, further;
    size_t candidates_made;
    whorl_candidates *candidates;
} wh_ranking;

typedef struct wh_rank_limits {
    bool shortlist_only; /* stop once both lists are cut */
    /* If not 0, a search that takes longer is paused. It then needs no more of the index than the
     * bytes of its prints, and any searcher can resume it. Not for a cluster. */
    double seconds;
} wh_rank_limits;

/* Starts or resumes searches. They go in lockstep: all take a step before any takes the next. */
whorl_status wh_rank(const whorl_searcher *searcher, wh_ranking *searches, size_t count,
                     const whorl_search_options *options, wh_rank_limits limits,
                     whorl_error *error);

bool wh_ranking_is_done(const wh_ranking *search);

/* Frees the rest, after a failure too, and gives the candidates; NULL unless it is done. */
whorl_candidates *wh_ranking_end(wh_ranking *search);

#endif
