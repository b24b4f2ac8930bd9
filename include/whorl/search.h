/* One probe against an index. */
#ifndef WHORL_SEARCH_H
#define WHORL_SEARCH_H

#include "whorl/common.h"
#include "whorl/index.h"
#include "whorl/match.h"

WHORL_BEGIN

typedef struct whorl_searcher_options {
    whorl_device device;
    size_t gpu_memory; /* the most bytes to take on the card; 0 for whatever is free */
} whorl_searcher_options;

/* An index made ready on a device. The index must outlive it, and not grow meanwhile. */
typedef struct whorl_searcher whorl_searcher;

whorl_status whorl_searcher_create(const whorl_index *index, const whorl_searcher_options *options,
                                   whorl_searcher **searcher, whorl_error *error);
void whorl_searcher_free(whorl_searcher *searcher);

/* "cpu", or the card's name. */
const char *whorl_searcher_device_name(const whorl_searcher *searcher);

#define WHORL_DEFAULT_TOP 20

typedef struct whorl_search_options {
    size_t top;             /* the most candidates to return */
    bool exhaustive;        /* give every print to the full matcher, not just a short list */
    int threads;            /* 0 uses every core */
    const char *collection; /* only this collection */
    const int *positions;   /* only these finger positions, and prints of unknown position */
    size_t position_count;
    whorl_progress progress;
} whorl_search_options;

/* The best print of one person and finger position. */
typedef struct whorl_candidate {
    const char *id;
    int position;
    int64_t key;
    whorl_match match;
    double fpir; /* the chance that some stranger among the prints searched scores as high */
} whorl_candidate;

/* Best first, ties by id. The list does not depend on the device or the number of threads. */
typedef struct whorl_candidates whorl_candidates;

whorl_status whorl_search(const whorl_searcher *searcher, const whorl_probe *probe,
                          const whorl_search_options *options, whorl_candidates **candidates,
                          whorl_error *error);
void whorl_candidates_free(whorl_candidates *candidates);
size_t whorl_candidates_count(const whorl_candidates *candidates);
const whorl_candidate *whorl_candidates_at(const whorl_candidates *candidates, size_t number);

WHORL_END

#endif
