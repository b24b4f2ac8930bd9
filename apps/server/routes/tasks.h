/* How far a request has got, for its caller to ask from another, and to cancel. */
#ifndef SERVER_TASKS_H
#define SERVER_TASKS_H

#include <stdint.h>

#include "os/thread.h"

typedef struct task {
    int64_t number;    /* the client's choice; 0 if it does not follow the request */
    const char *owner; /* the caller's name */
    const char *stage; /* a literal */
    uint64_t done, total;
    bool cancelled;
    struct task *next;
} task;

typedef struct task_list {
    wh_mutex lock; /* guards the tasks too */
    task *first;
} task_list;

void tasks_add(task_list *list, task *begun);
void tasks_remove(task_list *list, task *ended);

/* A NULL `stage` stays as it is. False if the task has been cancelled. */
bool tasks_advance(task_list *list, task *running, const char *stage, uint64_t done,
                   uint64_t total);

#endif
