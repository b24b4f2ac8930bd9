/* The variants of a query: as given, reversed, and any others. */
#ifndef WH_SEARCH_VARIANTS_H
#define WH_SEARCH_VARIANTS_H

#include <math.h>

#include "match/probe.h"
#include "match/score.h"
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

/* The chances that they give a non-mate, once each has paid its handicap. */
static inline size_t wh_try_count(const whorl_query *query)
{
    double tries = 0;
    for (size_t variant = 0; variant < wh_variant_count(query); variant++)
        tries += wh_variant(query, variant)->share;
    return (size_t)lround(tries);
}

/* What is taken off a variant's scores, if it has only a share of a try. */
static inline int wh_handicap(const whorl_probe *variant)
{
    return (int)ceil(-10 * WH_SCORE_STEPS * log10(variant->share));
}

#endif
