/* whorl_search_together in steps, so that it can be paused. */
#ifndef WH_SEARCH_FUSION_H
#define WH_SEARCH_FUSION_H

#include "whorl/search.h"

typedef struct wh_fusion wh_fusion;

/* It borrows the queries, and compares them with one another. Free it after a failure too. */
whorl_status wh_fusion_create(const whorl_query *queries, size_t count, wh_fusion **fusion,
                              whorl_error *error);
void wh_fusion_free(wh_fusion *fusion);

/* Starts or resumes it, and sets `*people` once it is done; free those after a failure too. Unless
 * `seconds` is 0, it is paused after that long, as wh_rank_limits describes. */
whorl_status wh_fusion_run(const whorl_searcher *searcher, wh_fusion *fusion,
                           const whorl_search_options *options, double seconds,
                           whorl_fused_list **people, whorl_error *error);

/* The comparisons made, and all that it needs. */
void wh_fusion_progress(const wh_fusion *fusion, size_t *done, size_t *total);

#endif
