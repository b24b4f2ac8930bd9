/* The rest of a search, once its query has been screened. */
#ifndef WH_SEARCH_RANKING_H
#define WH_SEARCH_RANKING_H

#include "search/searcher.h"

/* Cuts a short list and scores it with the full matcher, goes further if that settles nothing, and
 * reports each finger's best. Up to WH_MAX_SCREENED queries go in step: all take a step before any
 * takes the next. Each of `screened` is as for wh_cut_shortlist. */
whorl_status wh_rank_screened(const whorl_searcher *searcher, const whorl_query *queries,
                              size_t count, uint16_t *const *screened,
                              const whorl_search_options *options, whorl_candidates **lists,
                              whorl_error *error);

#endif
