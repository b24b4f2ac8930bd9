#include "os/clock.h"

#include <math.h>
#include <windows.h>

double wh_steady_seconds(void)
{
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

void wh_sleep(double seconds)
{
    Sleep((DWORD)ceil(fmax(seconds, 0) * 1000));
}

bool wh_utc_now(struct tm *now)
{
    const time_t seconds = time(NULL);
    return gmtime_s(now, &seconds) == 0;
}
