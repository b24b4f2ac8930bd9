#include "os/clock.h"

double wh_steady_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

bool wh_utc_now(struct tm *now)
{
    const time_t seconds = time(NULL);
    return gmtime_r(&seconds, now);
}
