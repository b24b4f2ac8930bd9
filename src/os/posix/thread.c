#include "os/thread.h"

#include <errno.h>
#include <signal.h>
#include <time.h>

bool wh_thread_start(wh_thread *thread, void *(*run)(void *argument), void *argument)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before); /* a thread inherits its mask */
    const bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void wh_thread_join(wh_thread thread)
{
    pthread_join(thread, NULL);
}

void wh_mutex_init(wh_mutex *mutex)
{
    pthread_mutex_init(mutex, NULL);
}

void wh_mutex_destroy(wh_mutex *mutex)
{
    pthread_mutex_destroy(mutex);
}

void wh_mutex_lock(wh_mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

void wh_mutex_unlock(wh_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

void wh_condition_init(wh_condition *condition)
{
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &steady);
    pthread_condattr_destroy(&steady);
}

void wh_condition_destroy(wh_condition *condition)
{
    pthread_cond_destroy(condition);
}

void wh_condition_wake_all(wh_condition *condition)
{
    pthread_cond_broadcast(condition);
}

void wh_condition_wait(wh_condition *condition, wh_mutex *held)
{
    pthread_cond_wait(condition, held);
}

bool wh_condition_wait_until(wh_condition *condition, wh_mutex *held, double deadline)
{
    const time_t seconds = (time_t)deadline;
    const struct timespec limit = {.tv_sec = seconds,
                                   .tv_nsec = (long)((deadline - (double)seconds) * 1e9)};
    return pthread_cond_timedwait(condition, held, &limit) != ETIMEDOUT;
}
