/* The time. */
#ifndef WH_OS_CLOCK_H
#define WH_OS_CLOCK_H

#include <stdbool.h>
#include <time.h>

/* From an arbitrary start. Setting the date does not move it. */
double wh_steady_seconds(void);

/* False if the system gives no date. */
bool wh_utc_now(struct tm *now);

#endif
