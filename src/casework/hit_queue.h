/* Putting what a search of a kept latent found into the queue of hits. */
#ifndef WH_CASEWORK_HIT_QUEUE_H
#define WH_CASEWORK_HIT_QUEUE_H

#include "casework/threshold_search.h"

typedef struct wh_hit_source {
    const wh_threshold_search *search;
    size_t query; /* the latent's, in the search's batch */
    int64_t latent, revision;
    int64_t after, to;  /* the prints that were searched */
    uint64_t *new_hits; /* is raised for each */
} wh_hit_source;

/* In a write transaction. */
whorl_status wh_queue_hits(const whorl_gallery *gallery, const wh_hit_source *source,
                           whorl_error *error);

#endif
