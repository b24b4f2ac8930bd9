/* The first stage of a search: from queries to a rough score for every print. */
#ifndef WH_SEARCH_SCREENING_H
#define WH_SEARCH_SCREENING_H

#include "search/searcher.h"

enum {
    WH_MAX_SCREENED = 16 /* queries in one pass over the index */
};

/* Gives each query its scores, to be handed to wh_searcher_return_scores even after a failure.
 * They are NULL if each short list would hold every print anyway. */
whorl_status wh_screen_queries(const whorl_searcher *searcher, const whorl_query *queries,
                               size_t count, const whorl_search_options *options, uint16_t **scores,
                               whorl_error *error);

#endif
