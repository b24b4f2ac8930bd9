/* Extraction, dealt out to the ranks in turn. */
#ifndef MPI_TASKS_H
#define MPI_TASKS_H

#include "common/flags.h"

/* What a rank extracts with. */
typedef struct rank_state {
    arguments args; /* it owns their extractor */
    bool gpu_tried;
} rank_state;

void rank_state_close(rank_state *state);

/* The root's side and the others' of one MESSAGE_TASKS. A failure ends the job. */
void tasks_deal(rank_state *state, const whorl_bytes *tasks, whorl_bytes *results, size_t count);
void tasks_serve(rank_state *state, size_t count);

#endif
