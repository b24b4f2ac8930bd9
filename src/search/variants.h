/* The variants of a query: as given, reversed, and any others. */
#ifndef WH_SEARCH_VARIANTS_H
#define WH_SEARCH_VARIANTS_H

#include "whorl/search.h"

static inline size_t wh_variant_count(const whorl_query *query)
{
    return 1 + (query->reversed != NULL) + query->other_count;
}

static inline const whorl_probe *wh_variant(const whorl_query *query, size_t variant)
{
    if (variant == 0)
        return query->probe;
    return variant <= query->other_count ? query->others[variant - 1] : query->reversed;
}

#endif
