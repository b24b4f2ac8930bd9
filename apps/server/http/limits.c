#include "server/http/limits.h"

#include <math.h>
#include <stdlib.h>

#include "os/clock.h"
#include "os/program/socket.h"

static const double LEAST_BYTES_PER_SECOND = 64 << 10;
/* So that a quick start does not pay for a long stall. */
static const double MOST_CREDIT_SECONDS = 1;
static const double STOPPING_GRACE_SECONDS = 3;

/* All but the first two are under the lock. */
struct client {
    limits *held;
    int socket;
    client *next, **link;
    size_t taken[RESOURCE_COUNT];
    bool awaited, has_token, closed;
    double awaited_since;
    double due; /* until when its bytes would have lasted at the least rate */
};

static bool is_slow(const client *peer, double now)
{
    return peer->awaited && !peer->closed && peer->due <= now;
}

static void set_taken(client *peer, resource what, size_t amount)
{
    peer->held->used[what] += amount - peer->taken[what];
    peer->taken[what] = amount;
}

/* Its own thread wakes and frees all this in a moment, so the room counts as free at once. */
static void close_client(client *peer)
{
    wh_socket_shut_down(peer->socket);
    peer->closed = true;
    for (resource what = 0; what < RESOURCE_COUNT; what++)
        set_taken(peer, what, 0);
}

/* It is taken from those with a token or from those without, whichever are more, so that neither
 * kind can push out the other. */
static client *find_slowest(const limits *held, double now)
{
    client *slowest[2] = {NULL, NULL};
    size_t counts[2] = {0, 0};
    for (client *each = held->clients; each; each = each->next) {
        if (!is_slow(each, now))
            continue;
        client **of_kind = &slowest[each->has_token];
        counts[each->has_token]++;
        if (!*of_kind || each->due <= (*of_kind)->due)
            *of_kind = each;
    }
    return slowest[counts[true] >= counts[false]];
}

client *limits_connect(limits *held, int socket)
{
    client *peer = malloc(sizeof *peer);
    if (!peer)
        return NULL;
    wh_mutex_lock(&held->lock);
    const double now = wh_steady_seconds();
    *peer = (client){held, socket, held->clients, &held->clients, .awaited = true, .due = now};
    if (peer->next)
        peer->next->link = &peer->next;
    held->clients = peer;
    set_taken(peer, RESOURCE_CONNECTIONS, 1);
    if (held->used[RESOURCE_CONNECTIONS] > held->most[RESOURCE_CONNECTIONS])
        close_client(find_slowest(held, now));
    wh_mutex_unlock(&held->lock);
    return peer;
}

void limits_disconnect(client *peer)
{
    if (!peer)
        return;
    wh_mutex_lock(&peer->held->lock);
    set_taken(peer, RESOURCE_CONNECTIONS, 0);
    *peer->link = peer->next;
    if (peer->next)
        peer->next->link = peer->link;
    wh_mutex_unlock(&peer->held->lock);
    free(peer);
}

void limits_await_client(client *peer, bool has_token)
{
    wh_mutex_lock(&peer->held->lock);
    peer->awaited = true;
    peer->has_token = has_token;
    peer->awaited_since = peer->due = wh_steady_seconds();
    wh_mutex_unlock(&peer->held->lock);
}

void limits_credit(client *peer, size_t bytes)
{
    wh_mutex_lock(&peer->held->lock);
    if (peer->has_token)
        peer->due = fmin(peer->due + (double)bytes / LEAST_BYTES_PER_SECOND,
                         wh_steady_seconds() + MOST_CREDIT_SECONDS);
    wh_mutex_unlock(&peer->held->lock);
}

bool limits_end_wait(client *peer)
{
    wh_mutex_lock(&peer->held->lock);
    peer->awaited = false;
    const bool open = !peer->closed;
    wh_mutex_unlock(&peer->held->lock);
    return open;
}

bool limits_client_has_gone(const client *peer)
{
    return wh_socket_peer_has_gone(peer->socket);
}

/* What the clients hold that are not slow, apart from this one. */
static size_t taken_by_others(const limits *held, const client *peer, resource what, double now)
{
    size_t total = 0;
    for (const client *each = held->clients; each; each = each->next)
        total += each != peer && !is_slow(each, now) ? each->taken[what] : 0;
    return total;
}

static void reclaim_memory(const limits *held, const client *peer, double now)
{
    while (held->used[RESOURCE_BODY_BYTES] > held->most[RESOURCE_BODY_BYTES]) {
        client *largest = NULL;
        for (client *each = held->clients; each; each = each->next)
            if (each != peer && is_slow(each, now) &&
                (!largest ||
                 each->taken[RESOURCE_BODY_BYTES] > largest->taken[RESOURCE_BODY_BYTES]))
                largest = each;
        if (!largest)
            return;
        close_client(largest);
    }
}

bool limits_take(client *peer, resource what, size_t amount)
{
    limits *held = peer->held;
    wh_mutex_lock(&held->lock);
    const double now = wh_steady_seconds();
    const size_t limit = held->most[what];
    const bool too_late = held->stopped_at > 0 && what == RESOURCE_REQUESTS && !peer->taken[what];
    const bool fits = !peer->closed && !too_late &&
                      (held->used[what] - peer->taken[what] + amount <= limit ||
                       taken_by_others(held, peer, what, now) + amount <= limit);
    if (fits) {
        set_taken(peer, what, amount);
        reclaim_memory(held, peer, now);
    }
    wh_mutex_unlock(&held->lock);
    return fits;
}

void limits_give_back(client *peer, resource what)
{
    wh_mutex_lock(&peer->held->lock);
    set_taken(peer, what, 0);
    wh_mutex_unlock(&peer->held->lock);
}

size_t limits_used(limits *held, resource what)
{
    wh_mutex_lock(&held->lock);
    const size_t used = held->used[what];
    wh_mutex_unlock(&held->lock);
    return used;
}

int limits_begin_turn(limits *held)
{
    wh_mutex_lock(&held->lock);
    const uint64_t turn = held->turns_given++;
    while (turn >= held->turns_ended + (uint64_t)held->workers)
        wh_condition_wait(&held->changed, &held->lock);
    /* A job that is alone gets every core. Among many, one each wastes the least. */
    const size_t jobs = taken_by_others(held, NULL, RESOURCE_JOBS, wh_steady_seconds());
    wh_mutex_unlock(&held->lock);
    return jobs > 0 && jobs <= (size_t)held->workers ? held->workers / (int)jobs : 1;
}

void limits_end_turn(limits *held)
{
    wh_mutex_lock(&held->lock);
    held->turns_ended++;
    wh_condition_wake_all(&held->changed);
    wh_mutex_unlock(&held->lock);
}

static bool is_overdue(const client *peer, double now)
{
    const limits *held = peer->held;
    if (!peer->awaited || peer->closed)
        return false;
    if (!peer->has_token)
        return now > peer->due + held->timeout;
    return held->stopped_at > 0 &&
           (now > peer->due + STOPPING_GRACE_SECONDS ||
            now > fmax(held->stopped_at, peer->awaited_since) + held->timeout);
}

void limits_close_overdue(limits *held)
{
    wh_mutex_lock(&held->lock);
    const double now = wh_steady_seconds();
    for (client *each = held->clients; each; each = each->next)
        if (is_overdue(each, now))
            close_client(each);
    wh_mutex_unlock(&held->lock);
}

void limits_stop(limits *held)
{
    wh_mutex_lock(&held->lock);
    held->stopped_at = wh_steady_seconds();
    wh_mutex_unlock(&held->lock);
}

bool limits_is_stopping(limits *held)
{
    wh_mutex_lock(&held->lock);
    const bool stopping = held->stopped_at > 0;
    wh_mutex_unlock(&held->lock);
    return stopping;
}
