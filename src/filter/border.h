/* Continuing an image past its edges. */
#ifndef WH_FILTER_BORDER_H
#define WH_FILTER_BORDER_H

#include "base/host_device.h"
#include "whorl/filter.h"

enum {
    WH_OUTSIDE = -1
};

/* Which of `size` places stands for place `at`, however far out; WH_OUTSIDE for a zero. */
WH_INLINE int wh_border_place(whorl_border border, int at, int size)
{
    if (at >= 0 && at < size)
        return at;
    if (border == WHORL_BORDER_ZERO)
        return WH_OUTSIDE;
    if (border == WHORL_BORDER_NEAREST || size == 1)
        return at < 0 ? 0 : size - 1;
    const int repeated = border == WHORL_BORDER_REFLECT;
    const int period = border == WHORL_BORDER_WRAP ? size : 2 * (size - 1 + repeated);
    const int phase = at % period + (at % period < 0 ? period : 0);
    return phase < size ? phase : period - repeated - phase;
}

#endif
