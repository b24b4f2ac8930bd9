/* Giving the prints that screened best by their sketches to the middle stage. */
#ifndef WH_SEARCH_REFINING_H
#define WH_SEARCH_REFINING_H

#include "search/scoreboard.h"

/* Gives new scores to the prints that make the cut, and they still make it. */
whorl_status wh_refine_scores(const wh_scoreboard *board, const whorl_query *query, wh_cut cut,
                              whorl_error *error);

#endif
