/* The inside of a searcher. */
#ifndef WH_SEARCH_SEARCHER_H
#define WH_SEARCH_SEARCHER_H

#include "base/cluster.h"
#include "index/index.h"
#include "match/card.h"
#include "search/backend.h"
#include "whorl/search.h"

struct whorl_searcher {
    const whorl_index *index;
    const whorl_cluster *cluster; /* NULL if the index is the whole gallery */
    size_t total_prints;          /* in all the shares */
    wh_backend backend;
    bool on_gpu;
    struct wh_spare_scores *spare;
    size_t scorer_memory; /* the bytes of the card that the screen leaves to the full matcher */
    wh_card *matcher;     /* NULL if the host does all the matching */
};

/* Room for a score of every print, kept from search to search since fresh memory is slow. NULL if
 * out of memory; returning NULL does nothing. */
uint16_t *wh_searcher_borrow_scores(const whorl_searcher *searcher);
void wh_searcher_return_scores(const whorl_searcher *searcher, uint16_t *scores);

/* Fills `scores` with the first stage's score of every print. */
whorl_status wh_searcher_screen(const whorl_searcher *searcher, const whorl_probe *probe,
                                int threads, uint16_t *scores, whorl_error *error);

#endif
