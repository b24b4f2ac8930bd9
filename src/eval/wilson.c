#include "eval/wilson.h"

#include <math.h>

/* 95% of a normal distribution lies within this many standard deviations. */
#define Z 1.959963984540054

whorl_interval wh_wilson(double events, double tries)
{
    if (tries == 0)
        return (whorl_interval){0, 1};
    const double middle = (events + Z * Z / 2) / (tries + Z * Z);
    const double reach = Z * sqrt(events * (tries - events) / tries + Z * Z / 4) / (tries + Z * Z);
    return (whorl_interval){events == 0 ? 0 : middle - reach, events == tries ? 1 : middle + reach};
}

whorl_interval whorl_wilson(size_t events, size_t count)
{
    return wh_wilson((double)events, (double)count);
}
