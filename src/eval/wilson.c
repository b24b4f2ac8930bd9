#include <math.h>

#include "whorl/eval.h"

/* 95% of a normal distribution lies within this many standard deviations. */
#define Z 1.959963984540054

whorl_interval whorl_wilson(size_t events, size_t count)
{
    if (count == 0)
        return (whorl_interval){0, 1};
    const double seen = (double)events;
    const double tries = (double)count;
    const double middle = (seen + Z * Z / 2) / (tries + Z * Z);
    const double reach = Z * sqrt(seen * (tries - seen) / tries + Z * Z / 4) / (tries + Z * Z);
    return (whorl_interval){events == 0 ? 0 : middle - reach, events == count ? 1 : middle + reach};
}
