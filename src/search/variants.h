/* The variants of a query: as given, reversed, and any others. */
#ifndef WH_SEARCH_VARIANTS_H
#define WH_SEARCH_VARIANTS_H

#include <math.h>

#include "match/probe.h"
#include "match/score.h"
#include "screen/panel.h"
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

/* Scores by codes and by sketches cannot be compared, so all the variants must go by the same. */
static inline bool wh_uses_codes(const whorl_query *query)
{
    bool embedded = true;
    for (size_t variant = 0; variant < wh_variant_count(query); variant++)
        embedded = embedded && wh_variant(query, variant)->features->embeddings;
    return embedded;
}

/* A mark's minutiae are among those of the whole, and codes find them there. */
static inline bool wh_needs_panels(const whorl_query *query, size_t variant, wh_screen_basis basis)
{
    return basis == WH_BY_SKETCHES ||
           (wh_uses_codes(query) && (variant == 0 || !wh_variant(query, variant)->is_mark));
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
