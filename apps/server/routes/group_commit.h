/* Logs searches in groups. A commit takes several waits for the disk, and one for each search would
 * hold the server to a few dozen a second. */
#ifndef SERVER_GROUP_COMMIT_H
#define SERVER_GROUP_COMMIT_H

#include "os/thread.h"
#include "whorl/audit.h"

typedef struct group_commit {
    wh_mutex lock;
    wh_condition written;
    struct waiter *waiting; /* newest first */
    bool writing;
} group_commit;

struct request;

/* Returns once the entry is on the disk. Whoever finds the log free writes for all who wait. */
whorl_status group_commit_log(struct request *call, const whorl_audit_search *entry,
                              whorl_error *error);

#endif
