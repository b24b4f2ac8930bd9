/* The card's measured limits, in bytes a second. */
#ifndef BENCH_CEILINGS_H
#define BENCH_CEILINGS_H

#include "whorl/common.h"

WHORL_BEGIN

typedef struct card_ceilings {
    double read; /* of its own memory, by a kernel */
    double copy; /* from pinned host memory */
} card_ceilings;

whorl_status measure_card(card_ceilings *ceilings, whorl_error *error);

WHORL_END

#endif
