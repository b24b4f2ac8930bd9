/* The inside of a searcher. */
#ifndef WH_SEARCH_SEARCHER_H
#define WH_SEARCH_SEARCHER_H

#include "base/collective.h"
#include "index/index.h"
#include "match/cuda/pipeline.h"
#include "screen/backend.h"
#include "search/people.h"
#include "whorl/search.h"

/* What has changed since the backend was opened. */
typedef struct wh_searcher_delta {
    wh_backend backend;       /* the CPU, for the prints added since; zeroed if there are none */
    size_t first_added;       /* the number of the first of those */
    const size_t *tombstones; /* the numbers of prints that no search may count or list */
    size_t tombstone_count;
} wh_searcher_delta;

struct whorl_searcher {
    const whorl_index *index;
    const whorl_cluster *cluster; /* NULL if the index is the whole gallery */
    size_t total_prints;          /* in all the shards */
    wh_backend backend;
    size_t segments_loaded; /* the leading ones, which the backend screens */
    wh_searcher_delta delta;
    bool on_gpu;
    struct wh_searcher_cache *cache;
    size_t scorer_memory;     /* the bytes of the GPUs that the screen leaves to the full matcher */
    wh_gpu_matchers matchers; /* none if the host does all the matching */
};

/* Between searches: takes up changes without touching the device. The index may have changed after
 * the segments that it had at first. `tombstones` is borrowed, and holds no number twice. Not for a
 * cluster. After a failure, apply a delta again before searching. */
whorl_status wh_searcher_apply_delta(whorl_searcher *searcher, const size_t *tombstones,
                                     size_t tombstone_count, whorl_error *error);

/* Room for a score of every print, kept from search to search since fresh memory is slow. NULL if
 * out of memory; returning NULL does nothing. */
uint16_t *wh_searcher_borrow_scores(const whorl_searcher *searcher);
void wh_searcher_return_scores(const whorl_searcher *searcher, uint16_t *scores);

/* Worked out by the first call, and kept until the next delta. */
whorl_status wh_searcher_people(const whorl_searcher *searcher, int threads,
                                const wh_people **people, whorl_error *error);

/* Fills `scores` with the first stage's score of every print. */
whorl_status wh_searcher_screen(const whorl_searcher *searcher, const whorl_probe *probe,
                                int threads, uint16_t *scores, whorl_error *error);

#endif
