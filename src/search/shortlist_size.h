/* How far down the screen's ranking the full matcher goes. That depends only on the query, the
 * number of prints searched and the best score, so any split of the gallery gets the same answer.
 */
#ifndef WH_SEARCH_SHORTLIST_SIZE_H
#define WH_SEARCH_SHORTLIST_SIZE_H

#include "screen/panel.h"
#include "whorl/search.h"

typedef struct wh_shortlist_size {
    size_t first; /* the prints on the short list */
    /* Unless that list is decisive, the next in line are refined, and the best of them scored. */
    size_t refined, further;
} wh_shortlist_size;

/* The most candidates to return. */
static inline size_t wh_top_of(const whorl_search_options *options)
{
    return options->top ? options->top : WHORL_DEFAULT_TOP;
}

/* For the `searched` prints of one basis. The first are all of them if the search is exhaustive or
 * they are few. */
wh_shortlist_size wh_shortlist_size_for(const whorl_query *query, wh_screen_basis basis,
                                        size_t searched, const whorl_search_options *options);

/* Whether a non-mate among `searched` prints is unlikely to reach this score of the matcher. */
bool wh_is_decisive(int score, size_t searched);

#endif
