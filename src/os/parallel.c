#include "os/parallel.h"

#include <stdatomic.h>

#include "base/cpu.h"
#include "base/numeric.h"

whorl_status wh_parallel_for_until(double deadline, size_t *next, size_t count, int threads,
                                   wh_loop_body *body, void *user, whorl_error *error)
{
    atomic_size_t taken = *next;
    size_t first_failed = count;
    whorl_error failure = {WHORL_OK, ""};
#pragma omp parallel if (*next < count) num_threads(wh_thread_count(threads))
    for (size_t number; (number = taken++) < count;) {
        whorl_error cause;
        if (body(user, number, &cause) != WHORL_OK) {
            taken = count;
#pragma omp critical(wh_parallel_for)
            if (number < first_failed) {
                first_failed = number;
                failure = cause;
            }
        }
        if (wh_is_past(deadline))
            break;
    }
    *next = wh_min_size(taken, count);
    return wh_error_propagate(&failure, error);
}

whorl_status wh_parallel_for(size_t count, int threads, wh_loop_body *body, void *user,
                             whorl_error *error)
{
    return wh_parallel_for_until(0, &(size_t){0}, count, threads, body, user, error);
}
