/* Who hands comparisons to whom, when some members of a cluster have more left than others. */
#ifndef WH_SEARCH_LOANS_H
#define WH_SEARCH_LOANS_H

#include "base/cluster.h"

enum {
    /* Every member receives the whole pool, so it must not grow with the gallery. */
    WH_MAX_POOL = 4096
};

typedef struct wh_pool_part {
    size_t from, count;
} wh_pool_part;

/* The lenders fill one pool, in their order, and the borrowers empty it in theirs. */
typedef struct wh_loans {
    size_t total; /* comparisons left, on all the members */
    size_t pool;
    wh_pool_part lent, borrowed; /* by this member; at least one is empty */
} wh_loans;

/* `left` holds the number of comparisons that each member has left, and `left_before` their total
 * at the start of the last stint, or 0 before the first. */
wh_loans wh_plan_loans(const whorl_cluster *cluster, const uint64_t *left, size_t left_before);

#endif
