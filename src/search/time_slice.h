/* Long loops that stop at a deadline, to be taken up again. */
#ifndef WH_SEARCH_TIME_SLICE_H
#define WH_SEARCH_TIME_SLICE_H

#include "base/error.h"
#include "os/clock.h"

/* A deadline is a time of wh_steady_seconds, or 0 for none. */
static inline bool wh_is_past(double deadline)
{
    return deadline != 0 && wh_steady_seconds() >= deadline;
}

typedef whorl_status wh_item_work(const void *user, size_t number, whorl_error *error);

/* Does the items from `*next` up to `end` on several threads, and moves `*next` past those done.
 * Some are done however late it is. */
whorl_status wh_work_until(double deadline, size_t *next, size_t end, int threads,
                           wh_item_work *work, const void *user, whorl_error *error);

#endif
