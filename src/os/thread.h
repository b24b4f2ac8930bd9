/* Threads, locks and conditions, where OpenMP does not serve. Not C11's <threads.h>, which
 * ThreadSanitizer does not understand and macOS lacks. */
#ifndef WH_OS_THREAD_H
#define WH_OS_THREAD_H

#include <pthread.h>
#include <stdbool.h>

typedef pthread_t wh_thread;

/* The macros stand in for the calls that make and destroy them. Such a condition takes no deadline.
 */
#ifdef _WIN32
typedef void *wh_mutex;     /* SRWLOCK */
typedef void *wh_condition; /* CONDITION_VARIABLE */
#define WH_MUTEX_INIT NULL
#define WH_CONDITION_INIT NULL
#else
typedef pthread_mutex_t wh_mutex;
typedef pthread_cond_t wh_condition;
#define WH_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define WH_CONDITION_INIT PTHREAD_COND_INITIALIZER
#endif

/* False if the system has no thread to give. The program's signals never go to the new one. */
bool wh_thread_start(wh_thread *thread, void *(*run)(void *argument), void *argument);
void wh_thread_join(wh_thread thread);

void wh_mutex_init(wh_mutex *mutex);
void wh_mutex_destroy(wh_mutex *mutex);
void wh_mutex_lock(wh_mutex *mutex);
void wh_mutex_unlock(wh_mutex *mutex);

void wh_condition_init(wh_condition *condition);
void wh_condition_destroy(wh_condition *condition);
void wh_condition_wake_all(wh_condition *condition);
void wh_condition_wait(wh_condition *condition, wh_mutex *held);

/* False once wh_steady_seconds() has reached `deadline`. */
bool wh_condition_wait_until(wh_condition *condition, wh_mutex *held, double deadline);

#endif
