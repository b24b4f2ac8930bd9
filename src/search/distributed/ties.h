/* Choosing among the prints that tie at a cut: by id, so that neither the order of enrolment nor
 * the way a gallery is shared out decides anything. */
#ifndef WH_SEARCH_DISTRIBUTED_TIES_H
#define WH_SEARCH_DISTRIBUTED_TIES_H

#include "search/shortlist.h"

/* Sorts this shard's `*count` ties, and leaves in `*count` how many of them are among the first
 * `wanted` of all the shards' ties. There must be more than that. */
whorl_status wh_break_ties(const whorl_cluster *cluster, wh_shortlist_entry *ties, size_t wanted,
                           size_t *count, whorl_error *error);

#endif
