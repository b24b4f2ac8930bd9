/* Threads come from winpthreads, which OpenMP needs in order to clean up after them. */
#include "os/thread.h"

#include <math.h>
#include <windows.h>

#include "os/clock.h"

enum {
    STACK_SIZE = 8 << 20, /* as on Linux, whatever the calling program was linked with */
    LONGEST_WAIT = 3600 * 1000,
};

_Static_assert(sizeof(wh_mutex) == sizeof(SRWLOCK) &&
                   sizeof(wh_condition) == sizeof(CONDITION_VARIABLE),
               "each is one pointer");

bool wh_thread_start(wh_thread *thread, void *(*run)(void *argument), void *argument)
{
    pthread_attr_t how;
    pthread_attr_init(&how);
    pthread_attr_setstacksize(&how, STACK_SIZE);
    const bool started = pthread_create(thread, &how, run, argument) == 0;
    pthread_attr_destroy(&how);
    return started;
}

void wh_thread_join(wh_thread thread)
{
    pthread_join(thread, NULL);
}

void wh_mutex_init(wh_mutex *mutex)
{
    InitializeSRWLock((SRWLOCK *)mutex);
}

void wh_mutex_destroy(wh_mutex *mutex)
{
    (void)mutex;
}

void wh_mutex_lock(wh_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void wh_mutex_unlock(wh_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void wh_condition_init(wh_condition *condition)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void wh_condition_destroy(wh_condition *condition)
{
    (void)condition;
}

void wh_condition_wake_all(wh_condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void wh_condition_wait(wh_condition *condition, wh_mutex *held)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)held, INFINITE, 0);
}

/* The wait keeps time by a coarser clock, and may end early. That counts as a spurious wake. */
bool wh_condition_wait_until(wh_condition *condition, wh_mutex *held, double deadline)
{
    const double left = fmin(fmax(ceil((deadline - wh_steady_seconds()) * 1000), 0), LONGEST_WAIT);
    return SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)held, (DWORD)left,
                                     0) ||
           wh_steady_seconds() < deadline;
}
