/* What the server has taken on, and its limits. Any thread may call these.
 *
 * A client is slow while the server waits for it and it has fallen behind a least rate. It may
 * carry on while there is room, but never at another's cost. */
#ifndef SERVER_LOAD_H
#define SERVER_LOAD_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum resource {
    RESOURCE_CONNECTIONS,
    RESOURCE_REQUESTS, /* with a token */
    RESOURCE_JOBS,     /* requests that have a worker or will need one */
    RESOURCE_BODY_BYTES,
    RESOURCE_COUNT,
} resource;

typedef struct client client;

typedef struct load {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t used[RESOURCE_COUNT], limits[RESOURCE_COUNT];
    double timeout;    /* in seconds: for a request without a token, and for stopping */
    double stopped_at; /* 0 while it takes requests */
    client *clients;
    int workers;
    uint64_t turns_given, turns_ended;
} load;

/* Past the limit of connections, the slowest is closed. NULL if out of memory. The socket must
 * stay open until load_disconnect. */
client *load_connect(load *held, int socket);
void load_disconnect(client *peer);

/* The server now waits for the client to send or to read. Only a client with a token is credited
 * with the bytes that it then moves. */
void load_await_client(client *peer, bool has_token);
void load_credit(client *peer, size_t bytes);

/* The request has all come. False if the connection has been closed meanwhile. */
bool load_end_wait(client *peer);

/* Whether the other end has been closed. */
bool load_client_has_gone(const client *peer);

/* Raises what the client holds to `amount`. False if that would pass the limit. Slow clients do
 * not count against it, and are closed if their memory is needed. */
bool load_take(client *peer, resource what, size_t amount);
void load_give_back(client *peer, resource what);
size_t load_used(load *held, resource what);

/* Waits for a worker, in the order of arrival, and returns how many threads the job may use. */
int load_begin_turn(load *held);
void load_end_turn(load *held);

/* Closes the connections whose time is up. Call it several times a second. */
void load_close_overdue(load *held);

/* Admits no more requests, and gives those in hand little time to be sent or read. */
void load_stop(load *held);
bool load_is_stopping(load *held);

#endif
