/* The ways in which a query is tried: as given, reversed, and any others. */
#ifndef WH_SEARCH_VARIANTS_H
#define WH_SEARCH_VARIANTS_H

#include "whorl/search.h"

static inline size_t wh_way_count(const whorl_query *query)
{
    return 1 + (query->reversed != NULL) + query->other_count;
}

static inline const whorl_probe *wh_way(const whorl_query *query, size_t way)
{
    if (way == 0)
        return query->probe;
    return way <= query->other_count ? query->others[way - 1] : query->reversed;
}

#endif
