/* How far down the screen's ranking a search goes. That depends only on the query, the
 * number of prints searched and the best score, so any split of the gallery gets the same answer.
 */
#ifndef WH_SEARCH_SHORTLIST_SIZE_H
#define WH_SEARCH_SHORTLIST_SIZE_H

#include "screen/panel.h"
#include "whorl/search.h"

/* A round takes the prints that are next in line. If more are to be refined than matched,
 * refinement chooses among them. */
typedef struct wh_round_size {
    size_t refined, matched;
} wh_round_size;

typedef struct wh_shortlist_size {
    wh_round_size first;
    wh_round_size further; /* unless the first is decisive */
} wh_shortlist_size;

/* The most candidates to return. */
static inline size_t wh_top_of(const whorl_search_options *options)
{
    return options->top ? options->top : WHORL_DEFAULT_TOP;
}

/* For the `searched` prints of one basis. The first round matches them all if the search is
 * exhaustive or they are few. */
wh_shortlist_size wh_shortlist_size_for(const whorl_query *query, wh_screen_basis basis,
                                        size_t searched, const whorl_search_options *options);

/* Whether a non-mate among `searched` prints is unlikely to reach this score of the matcher. */
bool wh_is_decisive(int score, size_t searched);

#endif
