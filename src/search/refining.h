/* Refining the prints that screened best. */
#ifndef WH_SEARCH_REFINING_H
#define WH_SEARCH_REFINING_H

#include "search/scoreboard.h"

/* Gives new scores to the prints that make the cut. None falls below it. */
whorl_status wh_refine_scores(const wh_scoreboard *board, const whorl_query *query, wh_cut cut,
                              int threads, whorl_error *error);

#endif
