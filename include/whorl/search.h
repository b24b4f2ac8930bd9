/* One probe, or several of one person, against an index. */
#ifndef WHORL_SEARCH_H
#define WHORL_SEARCH_H

#include "whorl/cluster.h"
#include "whorl/common.h"
#include "whorl/gpus.h"
#include "whorl/index.h"
#include "whorl/match.h"
#include "whorl/note.h"

WHORL_BEGIN

typedef struct whorl_searcher_options {
    whorl_device device;
    /* The most bytes to take on each GPU; 0 for whatever is free. What does not fit is streamed. */
    size_t gpu_memory;
    /* If set, the index is this rank's shard, and searches give the lists that one index of all
     * the shards would. A person's prints must all be in one shard; a shard may be empty. Creating
     * and searching are then collective, so one search runs at a time. It must outlive the
     * searcher. */
    const whorl_cluster *cluster;
    whorl_gpus gpus; /* they share the prints; unless named, one is used for each 500,000 */
    uint64_t spare[5];
} whorl_searcher_options;

/* An index made ready on a device. The index must outlive it, and not grow meanwhile. */
typedef struct whorl_searcher whorl_searcher;

whorl_status whorl_searcher_create(const whorl_index *index, const whorl_searcher_options *options,
                                   whorl_searcher **searcher, whorl_error *error);
void whorl_searcher_free(whorl_searcher *searcher);

/* The prints in the index, or in all of a cluster's shards. */
size_t whorl_searcher_print_count(const whorl_searcher *searcher);

/* "cpu", or the GPUs' names. */
const char *whorl_searcher_device_name(const whorl_searcher *searcher);

#define WHORL_DEFAULT_TOP 20

typedef enum whorl_search_stage {
    WHORL_STAGE_PANELS, /* turning the probe into the screen's tables */
    WHORL_STAGE_SCREEN, /* a rough score for every print */
    WHORL_STAGE_CUT,    /* filtering, refining, and drawing the short lists */
    WHORL_STAGE_MATCH,  /* the full matcher */
    WHORL_STAGE_REPORT, /* ranking, and pairing the best candidates' minutiae */
    WHORL_STAGE_COUNT   /* final */
} whorl_search_stage;

typedef struct whorl_search_options {
    size_t top;             /* the most candidates to return; WHORL_DEFAULT_TOP by default */
    bool exhaustive;        /* give every print to the full matcher, not just a short list */
    int threads;            /* 0 uses every core */
    const char *collection; /* only this collection */
    const int *positions;   /* only prints that show this skin, or whose position is unknown */
    size_t position_count;
    whorl_progress progress; /* counts the prints given to the full matcher */
    double *stage_seconds;   /* if set, each of the WHORL_STAGE_COUNT stages adds its time here */
    WHORL_SPARE;
} whorl_search_options;

/* The best print of one person and finger position. */
typedef struct whorl_candidate {
    const char *id; /* these three as in its whorl_index_entry */
    int position;
    int64_t key;
    whorl_match match;
    double fpir; /* the chance that some non-mate among the prints searched scores as high */
} whorl_candidate;

/* Best first, ties by id. The list does not depend on the device or the number of threads. It holds
 * its own ids and pairs, and so outlives the searcher and the index. */
typedef struct whorl_candidates whorl_candidates;

whorl_status whorl_search(const whorl_searcher *searcher, const whorl_probe *probe,
                          const whorl_search_options *options, whorl_candidates **candidates,
                          whorl_error *error);
void whorl_candidates_free(whorl_candidates *candidates);
size_t whorl_candidates_count(const whorl_candidates *candidates);
const whorl_candidate *whorl_candidates_at(const whorl_candidates *candidates, size_t number);

/* How many prints passed the filters. */
size_t whorl_candidates_searched(const whorl_candidates *candidates);

/* A probe with what else is known, or doubted, about it. Filled in by hand, it owns nothing; see
 * also whorl_query_create. */
typedef struct whorl_query {
    const whorl_probe *probe;
    /* If the lift may be reversed: the same template, prepared as `mirrored`. Each print then gets
     * the better of two comparisons, with a score and rate that allow for the second try. */
    const whorl_probe *reversed;
    int position; /* unless unknown, it stands in for the search's `positions` */
    /* If neither that nor the search's `positions` is given, only prints that may show one of these
     * are searched: a finger's own, its plain impression or slap, palms, and those of unknown
     * position. */
    whorl_positions sources;
    /* Further ways of taking the same minutiae, such as at other scales. They count as `reversed`
     * does. */
    const whorl_probe *const *others;
    size_t other_count;
    uint64_t spare[6];
} whorl_query;

/* whorl_compare and whorl_search for a query. */
whorl_status whorl_compare_query(const whorl_query *query, const whorl_template *print,
                                 whorl_match **match, whorl_error *error);
whorl_status whorl_search_query(const whorl_searcher *searcher, const whorl_query *query,
                                const whorl_search_options *options, whorl_candidates **candidates,
                                whorl_error *error);

/* A list is empty only if no print was left to search. This names the filters, if there are any. */
whorl_note whorl_explain_empty_list(const whorl_query *query, const whorl_search_options *options);

/* Fills `lists` as one search for each query would, but sooner. Progress counts queries. After a
 * failure every list is NULL. */
whorl_status whorl_search_batch(const whorl_searcher *searcher, const whorl_query *queries,
                                size_t count, const whorl_search_options *options,
                                whorl_candidates **lists, whorl_error *error);

#define WHORL_MAX_TOGETHER 40

/* A person, judged by several probes at once. */
typedef struct whorl_fused {
    const char *id;
    double score; /* -10 log10(fmr), in whole hundredths */
    double fmr;   /* the chance that one non-mate, with as many prints, does as well */
    double fpir;  /* the chance that some non-mate among the people searched does */
    /* For each query, this person's best print; NULL if none has a position that fits. */
    const whorl_candidate *best[WHORL_MAX_TOGETHER];
} whorl_fused;

/* Best first, ties by id, whatever the device, the threads or the order of the queries. */
typedef struct whorl_fused_list whorl_fused_list;

/* Searches for the one person who left all of these prints. They may be of any fingers; those that
 * match one another show the same skin, and count as one piece of evidence. */
whorl_status whorl_search_together(const whorl_searcher *searcher, const whorl_query *queries,
                                   size_t query_count, const whorl_search_options *options,
                                   whorl_fused_list **people, whorl_error *error);
void whorl_fused_list_free(whorl_fused_list *people);
size_t whorl_fused_list_count(const whorl_fused_list *people);
const whorl_fused *whorl_fused_list_at(const whorl_fused_list *people, size_t number);

WHORL_END

#endif
