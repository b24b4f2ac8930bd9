/* The other processes of whorl-mpi, as a command sees them. Commands run on the leader alone, which
 * is therefore the only one to print or to write to the database. */
#ifndef CLI_CREW_H
#define CLI_CREW_H

#include "whorl/whorl.h"

typedef enum errand {
    ERRAND_PROBE,  /* for probe_errand */
    ERRAND_RECORD, /* for whorl_ingest_task */
} errand;

/* What a query is made from. */
typedef struct wanted {
    const whorl_template *features;
    whorl_steering steering;
    int position;
} wanted;

typedef struct crew {
    whorl_cluster cluster;
    int own_threads, all_threads; /* on the leader, and on all */

    /* These two have the others join the collective call that the leader must make next. */
    void (*order_opening)(struct crew *self);
    whorl_status (*order_search)(struct crew *self, const wanted *probes, size_t count,
                                 bool together, whorl_error *error);

    /* Shares out the tasks. The caller frees the results. */
    whorl_status (*run_errands)(struct crew *self, errand kind, const whorl_bytes *tasks,
                                whorl_bytes *results, size_t count, whorl_error *error);
} crew;

#endif
