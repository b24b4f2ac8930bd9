/* Logs searches in groups. A commit takes several waits for the disk, and one for each search would
 * hold the server to a few dozen a second. */
#ifndef SERVER_SCRIBE_H
#define SERVER_SCRIBE_H

#include <pthread.h>

#include "whorl/audit.h"

typedef struct scribe {
    pthread_mutex_t lock;
    pthread_cond_t written;
    struct waiter *waiting; /* newest first */
    bool writing;
} scribe;

struct request;

/* Returns once the entry is on the disk. Whoever finds the log free writes for all who wait. */
whorl_status scribe_log(struct request *call, const whorl_audit_search *entry, whorl_error *error);

#endif
