/* Which prints a search is for. */
#ifndef WH_SEARCH_FILTERS_H
#define WH_SEARCH_FILTERS_H

#include "search/scoreboard.h"

bool wh_passes_filters(const wh_indexed_print *print, const whorl_query *query,
                       const whorl_search_options *options);

/* Gives the others the score WH_EXCLUDED. */
whorl_status wh_apply_filters(const wh_scoreboard *board, const whorl_query *query,
                              const whorl_search_options *options, whorl_error *error);

#endif
