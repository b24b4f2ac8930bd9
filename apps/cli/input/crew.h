/* The other processes of whorl-mpi, as a command sees them. Commands run on the leader alone, which
 * is therefore the only one to print or to write to the database. */
#ifndef CLI_CREW_H
#define CLI_CREW_H

#include "whorl/whorl.h"

/* What a query is made from. */
typedef struct wanted {
    const whorl_template *features;
    whorl_steering steering;
    int position;
} wanted;

typedef struct crew {
    whorl_cluster cluster;
    whorl_delegate extracting;
    int own_threads; /* the leader's */

    /* These two have the others join the collective call that the leader must make next. */
    void (*order_opening)(struct crew *self);
    whorl_status (*order_search)(struct crew *self, const wanted *probes, size_t count,
                                 bool together, whorl_error *error);
} crew;

#endif
