/* Extraction, dealt out to the ranks in turn. */
#ifndef MPI_ERRANDS_H
#define MPI_ERRANDS_H

#include "flags/flags.h"

/* What a rank extracts with. */
typedef struct workshop {
    arguments args; /* it owns their extractor */
    bool card_tried;
} workshop;

void workshop_close(workshop *shop);

/* The leader's side and the others' of one ORDER_ERRANDS. A failure ends the job. */
void errands_deal(workshop *shop, const whorl_bytes *tasks, whorl_bytes *results, size_t count);
void errands_serve(workshop *shop, size_t count);

#endif
