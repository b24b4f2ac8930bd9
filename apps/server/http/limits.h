/* What the server has taken on, and its limits. Any thread may call these.
 *
 * A client is slow while the server waits for it and it has fallen behind a least rate. It may
 * carry on while there is room, but never at another's cost. */
#ifndef SERVER_LIMITS_H
#define SERVER_LIMITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "os/thread.h"

typedef enum resource {
    RESOURCE_CONNECTIONS,
    RESOURCE_REQUESTS, /* with a token */
    RESOURCE_JOBS,     /* requests that have a worker or will need one */
    RESOURCE_BODY_BYTES,
    RESOURCE_COUNT,
} resource;

typedef struct client client;

typedef struct limits {
    wh_mutex lock;
    wh_condition changed;
    size_t used[RESOURCE_COUNT], most[RESOURCE_COUNT];
    double timeout;    /* in seconds: for a request without a token, and for stopping */
    double stopped_at; /* 0 while it takes requests */
    client *clients;
    int workers;
    uint64_t turns_given, turns_ended;
} limits;

/* Past the limit of connections, the slowest is closed. NULL if out of memory. The socket must
 * stay open until limits_disconnect. */
client *limits_connect(limits *held, int socket);
void limits_disconnect(client *peer);

/* The server now waits for the client to send or to read. Only a client with a token is credited
 * with the bytes that it then moves. */
void limits_await_client(client *peer, bool has_token);
void limits_credit(client *peer, size_t bytes);

/* The request has all come. False if the connection has been closed meanwhile. */
bool limits_end_wait(client *peer);

/* Whether the other end has been closed. */
bool limits_client_has_gone(const client *peer);

/* Raises what the client holds to `amount`. False if that would pass the limit. Slow clients do
 * not count against it, and are closed if their memory is needed. */
bool limits_take(client *peer, resource what, size_t amount);
void limits_give_back(client *peer, resource what);
size_t limits_used(limits *held, resource what);

/* Waits for a worker, in the order of arrival, and returns how many threads the job may use. */
int limits_begin_turn(limits *held);
void limits_end_turn(limits *held);

/* Closes the connections whose time is up. Call it several times a second. */
void limits_close_overdue(limits *held);

/* Admits no more requests, and gives those in hand little time to be sent or read. */
void limits_stop(limits *held);
bool limits_is_stopping(limits *held);

#endif
