#include "load.h"

bool load_take(load *held, resource what, size_t amount)
{
    pthread_mutex_lock(&held->lock);
    const bool fits = held->used[what] + amount <= held->limits[what];
    if (fits)
        held->used[what] += amount;
    pthread_mutex_unlock(&held->lock);
    return fits;
}

void load_give_back(load *held, resource what, size_t amount)
{
    pthread_mutex_lock(&held->lock);
    held->used[what] -= amount;
    if (what == RESOURCE_REQUESTS && held->used[what] == 0)
        pthread_cond_broadcast(&held->changed);
    pthread_mutex_unlock(&held->lock);
}

size_t load_used(load *held, resource what)
{
    pthread_mutex_lock(&held->lock);
    const size_t used = held->used[what];
    pthread_mutex_unlock(&held->lock);
    return used;
}

int load_begin_turn(load *held)
{
    pthread_mutex_lock(&held->lock);
    const uint64_t turn = held->turns_given++;
    while (turn >= held->turns_ended + (uint64_t)held->workers)
        pthread_cond_wait(&held->changed, &held->lock);
    /* A job that is alone gets every core. Among many, one each wastes the least. */
    const size_t share = (size_t)held->workers / held->used[RESOURCE_JOBS];
    pthread_mutex_unlock(&held->lock);
    return share ? (int)share : 1;
}

void load_end_turn(load *held)
{
    pthread_mutex_lock(&held->lock);
    held->turns_ended++;
    pthread_cond_broadcast(&held->changed);
    pthread_mutex_unlock(&held->lock);
}

void load_close(load *held)
{
    pthread_mutex_lock(&held->lock);
    held->limits[RESOURCE_REQUESTS] = 0;
    pthread_mutex_unlock(&held->lock);
}

void load_await_requests(load *held)
{
    pthread_mutex_lock(&held->lock);
    while (held->used[RESOURCE_REQUESTS] > 0)
        pthread_cond_wait(&held->changed, &held->lock);
    pthread_mutex_unlock(&held->lock);
}
