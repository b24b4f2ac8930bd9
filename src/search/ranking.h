/* The rest of a search, once its query has been screened. */
#ifndef WH_SEARCH_RANKING_H
#define WH_SEARCH_RANKING_H

#include "search/searcher.h"

/* Cuts a short list and scores it with the full matcher, goes further if that settles nothing, and
 * reports each finger's best. `screened` is as for wh_cut_shortlist. */
whorl_status wh_rank_screened(const whorl_searcher *searcher, const whorl_query *query,
                              uint16_t *screened, const whorl_search_options *options,
                              whorl_candidates **candidates, whorl_error *error);

#endif
