/* The people on several short lists, each with all of their prints. */
#ifndef WH_SEARCH_FUSION_LIST_H
#define WH_SEARCH_FUSION_LIST_H

#include "search/shortlist.h"

typedef struct wh_fusion_list {
    wh_shortlist prints; /* by id, position and key; `searched` counts people, not prints */
    size_t prints_searched[WHORL_MAX_TOGETHER]; /* by each query */
} wh_fusion_list;

/* Every print that some query may be compared with, of everyone on any query's short list. */
whorl_status wh_draw_fusion_list(const whorl_searcher *searcher, const whorl_query *queries,
                                 size_t query_count, const whorl_search_options *options,
                                 wh_fusion_list *list, whorl_error *error);

#endif
