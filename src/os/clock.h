/* The time. */
#ifndef WH_OS_CLOCK_H
#define WH_OS_CLOCK_H

#include <stdbool.h>
#include <time.h>

/* From an arbitrary start. Setting the date does not move it. */
double wh_steady_seconds(void);

/* A deadline is a time of wh_steady_seconds, or 0 for none. */
static inline bool wh_is_past(double deadline)
{
    return deadline != 0 && wh_steady_seconds() >= deadline;
}

void wh_sleep(double seconds);

/* False if the system gives no date. */
bool wh_utc_now(struct tm *now);

#endif
