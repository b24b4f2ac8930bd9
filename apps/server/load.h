/* What the server has taken on, and its limits. Any thread may call these. */
#ifndef SERVER_LOAD_H
#define SERVER_LOAD_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum resource {
    RESOURCE_CONNECTIONS,
    RESOURCE_REQUESTS,
    RESOURCE_JOBS, /* requests that have a worker or will need one */
    RESOURCE_BODY_BYTES,
    RESOURCE_COUNT,
} resource;

typedef struct load {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t used[RESOURCE_COUNT], limits[RESOURCE_COUNT];
    int workers;
    uint64_t turns_given, turns_ended;
} load;

/* False, with nothing taken, if that would pass the limit. */
bool load_take(load *held, resource what, size_t amount);
void load_give_back(load *held, resource what, size_t amount);
size_t load_used(load *held, resource what);

/* Waits for a worker, in the order of arrival, and returns how many threads the job may use. */
int load_begin_turn(load *held);
void load_end_turn(load *held);

/* Admits no more requests. */
void load_close(load *held);
void load_await_requests(load *held);

#endif
