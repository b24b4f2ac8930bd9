#include "server/routes/group_commit.h"

#include <stdlib.h>

#include "server/routes/request.h"

/* It lives on the stack of the request that waits for it. */
typedef struct waiter {
    const whorl_audit_search *entry;
    struct waiter *next;
    bool done;
    whorl_error outcome;
} waiter;

static whorl_status write_group(request *call, const waiter *group, whorl_error *error)
{
    whorl_audit *log;
    TRY(request_search_log(call, &log, error));
    size_t count = 0;
    for (const waiter *each = group; each; each = each->next)
        count++;
    whorl_audit_search *entries = calloc(count + 1, sizeof *entries);
    if (!entries)
        return fail_memory(error);
    for (size_t i = count; group; group = group->next)
        entries[--i] = *group->entry;
    const whorl_status status = whorl_audit_group(log, entries, count, error);
    free(entries);
    return status;
}

/* Under the lock, which it lets go of meanwhile. */
static void write_for_all(group_commit *shared, request *call)
{
    waiter *group = shared->waiting;
    shared->waiting = NULL;
    shared->writing = true;
    wh_mutex_unlock(&shared->lock);
    whorl_error outcome = {0};
    outcome.status = write_group(call, group, &outcome);
    wh_mutex_lock(&shared->lock);
    for (waiter *each = group; each; each = each->next) {
        each->outcome = outcome;
        each->done = true;
    }
    shared->writing = false;
    wh_condition_wake_all(&shared->written);
}

whorl_status group_commit_log(request *call, const whorl_audit_search *entry, whorl_error *error)
{
    group_commit *shared = &call->host->unlogged;
    wh_mutex_lock(&shared->lock);
    waiter own = {.entry = entry, .next = shared->waiting};
    shared->waiting = &own;
    while (shared->writing && !own.done)
        wh_condition_wait(&shared->written, &shared->lock);
    if (!own.done)
        write_for_all(shared, call);
    wh_mutex_unlock(&shared->lock);
    if (own.outcome.status != WHORL_OK)
        *error = own.outcome;
    return own.outcome.status;
}
