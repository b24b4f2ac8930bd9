/* A loop on several threads, whose body may fail. */
#ifndef WH_OS_PARALLEL_H
#define WH_OS_PARALLEL_H

#include "base/error.h"
#include "os/clock.h"

typedef whorl_status wh_loop_body(void *user, size_t number, whorl_error *error);

/* Runs the body for each number below `count`; `threads` is 0 for every core. A failure ends the
 * loop. That of the lowest number is reported, so the message does not depend on the threads. */
whorl_status wh_parallel_for(size_t count, int threads, wh_loop_body *body, void *user,
                             whorl_error *error);

/* The same from `*next` on, until a deadline of wh_is_past. It moves `*next` past the numbers that
 * were done, of which there are some however late it is. */
whorl_status wh_parallel_for_until(double deadline, size_t *next, size_t count, int threads,
                                   wh_loop_body *body, void *user, whorl_error *error);

#endif
