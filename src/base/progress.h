/* Telling of one part of a job as progress of the whole. */
#ifndef WH_BASE_PROGRESS_H
#define WH_BASE_PROGRESS_H

#include "whorl/common.h"

/* Part `number`, from 0, of `count` equal ones. `whole` may be NULL. */
typedef struct wh_progress_part {
    const whorl_progress *whole;
    uint64_t number, count;
} wh_progress_part;

/* It borrows `part`. */
whorl_progress wh_progress_of_part(wh_progress_part *part);

#endif
