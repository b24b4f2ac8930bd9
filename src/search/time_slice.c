#include "search/time_slice.h"

#include <stdatomic.h>

#include "base/cpu.h"
#include "base/numeric.h"

whorl_status wh_work_until(double deadline, size_t *next, size_t end, int threads,
                           wh_item_work *work, const void *user, whorl_error *error)
{
    atomic_size_t taken = *next;
    whorl_error failure = {WHORL_OK, ""};
#pragma omp parallel if (*next < end) num_threads(wh_thread_count(threads))
    for (size_t number; (number = taken++) < end;) {
        whorl_error cause;
        if (work(user, number, &cause) != WHORL_OK) {
#pragma omp critical
            failure = cause;
        }
        if (wh_is_past(deadline))
            break;
    }
    *next = wh_min_size(taken, end);
    return wh_error_propagate(&failure, error);
}
