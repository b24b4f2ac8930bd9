/* Timing a search's stages, for a caller who asks. */
#ifndef WH_SEARCH_STOPWATCH_H
#define WH_SEARCH_STOPWATCH_H

#include "os/clock.h"
#include "whorl/search.h"

typedef struct wh_stopwatch {
    double *totals;
    double last;
} wh_stopwatch;

static inline wh_stopwatch wh_stopwatch_start(const whorl_search_options *options)
{
    return (wh_stopwatch){options->stage_seconds, wh_steady_seconds()};
}

/* Books the time since the last lap to `stage`. */
static inline void wh_stopwatch_lap(wh_stopwatch *watch, whorl_search_stage stage)
{
    const double now = wh_steady_seconds();
    if (watch->totals) {
#pragma omp atomic
        watch->totals[stage] += now - watch->last;
    }
    watch->last = now;
}

#endif
